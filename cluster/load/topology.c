#include "cluster/load/topology.h"

Layout *layout_new(void)
{
    Layout *layout = g_atomic_rc_box_new(Layout);
    *layout = (Layout){g_array_new(FALSE, FALSE, sizeof(LayoutTable)),
                       g_array_new(FALSE, FALSE, sizeof(Place)),
                       g_hash_table_new(g_str_hash, g_str_equal), g_string_chunk_new(256)};
    return layout;
}

Layout *layout_ref(Layout *layout)
{
    return g_atomic_rc_box_acquire(layout);
}

static void clear(gpointer data)
{
    Layout *layout = data;
    for (guint i = 0; i < layout->tables->len; i++)
        regions_unref(g_array_index(layout->tables, LayoutTable, i).regions);
    g_array_unref(layout->tables);
    g_array_unref(layout->places);
    g_hash_table_unref(layout->by_name);
    g_string_chunk_free(layout->arena);
}

void layout_unref(Layout *layout)
{
    g_atomic_rc_box_release_full(layout, clear);
}

void layout_add_table(Layout *layout, const char *name, Regions *regions)
{
    LayoutTable table = {g_string_chunk_insert(layout->arena, name), regions_ref(regions),
                         layout->places->len};
    for (guint i = 0; i < regions->items->len; i++) {
        Place place = {regions_at(regions, i), layout->tables->len, i};
        g_array_append_val(layout->places, place);
        if (place.region->name)
            g_hash_table_insert(layout->by_name, (char *)place.region->name,
                                GUINT_TO_POINTER(layout->places->len));
    }
    g_array_append_val(layout->tables, table);
}

const Place *layout_place(const Layout *layout, guint index)
{
    return &g_array_index(layout->places, Place, index);
}

const LayoutTable *layout_table_of(const Layout *layout, guint index)
{
    return &g_array_index(layout->tables, LayoutTable, layout_place(layout, index)->table);
}

const LayoutTable *layout_table_named(const Layout *layout, const char *name)
{
    for (guint i = 0; i < layout->tables->len; i++)
        if (g_strcmp0(g_array_index(layout->tables, LayoutTable, i).name, name) == 0)
            return &g_array_index(layout->tables, LayoutTable, i);
    return NULL;
}

int layout_find(const Layout *layout, const char *name)
{
    return name ? GPOINTER_TO_INT(g_hash_table_lookup(layout->by_name, name)) - 1 : -1;
}

char *layout_describe(const Layout *layout, guint index)
{
    gboolean several = layout->tables->len > 1;
    return g_strdup_printf("region %u%s%s", layout_place(layout, index)->number,
                           several ? " of " : "",
                           several ? layout_table_of(layout, index)->name : "");
}

GPtrArray *layout_servers(const Layout *layout)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *servers = g_ptr_array_new();
    for (guint i = 0; i < layout->places->len; i++) {
        char *server = (char *)layout_place(layout, i)->region->server;
        if (server && g_hash_table_add(seen, server))
            g_ptr_array_add(servers, server);
    }
    return servers;
}
