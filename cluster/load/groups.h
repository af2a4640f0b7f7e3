/* A load's regions gathered by server, by salt or by table, or each on its own. */
#pragma once

#include "cluster/load/load.h"
#include "keys/language/scheme.h"

typedef enum {
    GROUP_REGION,
    GROUP_SERVER,
    GROUP_SALT,
    GROUP_TABLE,
    GROUPING_COUNT
} Grouping;

typedef struct {
    const char *name; /* NULL for a region on its own */
    const guint *places;
    guint count;
} Group;

typedef struct {
    Group *items;
    guint count;
    guint *places; /* each at most once */
    guint place_count;
    GStringChunk *arena;
} Groups;

/* Salts that share a region cannot be told apart, so they make one group. NULL if the grouping
 * does not apply: salts need a scheme and one table. The caller owns the groups. */
Groups *groups_new(const Load *load, Grouping grouping, const Scheme *scheme);
void groups_free(Groups *groups);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Groups, groups_free)

/* The sum of its regions' rates in one of the load's samples. */
double group_rate(const Group *group, const Load *load, const Sample *sample, Measure measure);
