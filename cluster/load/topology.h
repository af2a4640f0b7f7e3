/* The regions of one or more tables, in one numbered list. Immutable once it is shared. */
#pragma once

#include "cluster/rows/table.h"

typedef struct {
    const char *name;
    Regions *regions;
    guint first; /* the place of its first region */
} LayoutTable;

/* One region in the list. Elsewhere, a "place" is the index of one of these. */
typedef struct {
    const Region *region;
    guint table;
    guint number; /* within the table */
} Place;

typedef struct {
    GArray *tables; /* of LayoutTable */
    GArray *places; /* of Place, by table and then by key */
    GHashTable *by_name;
    GStringChunk *arena;
} Layout;

/* The caller owns a reference. */
Layout *layout_new(void);
Layout *layout_ref(Layout *layout);
void layout_unref(Layout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Layout, layout_unref)

void layout_add_table(Layout *layout, const char *name, Regions *regions);

const Place *layout_place(const Layout *layout, guint index);
const LayoutTable *layout_table_of(const Layout *layout, guint index);
/* NULL if there is none. */
const LayoutTable *layout_table_named(const Layout *layout, const char *name);
/* The place of the region with this encoded name, which may be NULL; or -1. */
int layout_find(const Layout *layout, const char *name);

/* "region 7", or "region 7 of calls" among several tables. The caller frees it. */
char *layout_describe(const Layout *layout, guint index);

/* Each server once. The caller owns the array, but not the names. */
GPtrArray *layout_servers(const Layout *layout);
