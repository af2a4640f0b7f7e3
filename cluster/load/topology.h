/* The regions of one or more tables, in one numbered list. Immutable once it is shared. */
#pragma once

#include "cluster/rows/table.h"

typedef struct {
    const char *name;
    Regions *regions;
    guint first; /* the place of its first region */
} TopologyTable;

/* One region in the list. Elsewhere, a "place" is the index of one of these. */
typedef struct {
    const Region *region;
    guint table;
    guint number; /* within the table */
} Place;

typedef struct {
    GArray *tables; /* of TopologyTable */
    GArray *places; /* of Place, by table and then by key */
    GHashTable *by_name, *tables_by_name;
    GStringChunk *arena;
} Topology;

/* The caller owns a reference. */
Topology *topology_new(void);
Topology *topology_ref(Topology *topology);
void topology_unref(Topology *topology);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Topology, topology_unref)

void topology_add_table(Topology *topology, const char *name, Regions *regions);

const Place *topology_place(const Topology *topology, guint index);
const TopologyTable *topology_table_of(const Topology *topology, guint index);
/* NULL if there is none. */
const TopologyTable *topology_table_named(const Topology *topology, const char *name);
/* The place of the region with this encoded name, which may be NULL; or -1. */
int topology_find(const Topology *topology, const char *name);

/* "region 7", or "region 7 of calls" among several tables. The caller frees it. */
char *topology_describe(const Topology *topology, guint index);

/* Each server once. The caller owns the array, but not the names. */
GPtrArray *topology_servers(const Topology *topology);
