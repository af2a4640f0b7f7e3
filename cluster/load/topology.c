#include "cluster/load/topology.h"

Topology *topology_new(void)
{
    Topology *topology = g_atomic_rc_box_new(Topology);
    *topology = (Topology){g_array_new(FALSE, FALSE, sizeof(TopologyTable)),
                           g_array_new(FALSE, FALSE, sizeof(Place)),
                           g_hash_table_new(g_str_hash, g_str_equal),
                           g_hash_table_new(g_str_hash, g_str_equal), g_string_chunk_new(256)};
    return topology;
}

Topology *topology_ref(Topology *topology)
{
    return g_atomic_rc_box_acquire(topology);
}

static void clear(gpointer data)
{
    Topology *topology = data;
    for (guint i = 0; i < topology->tables->len; i++)
        regions_unref(g_array_index(topology->tables, TopologyTable, i).regions);
    g_array_unref(topology->tables);
    g_array_unref(topology->places);
    g_hash_table_unref(topology->by_name);
    g_hash_table_unref(topology->tables_by_name);
    g_string_chunk_free(topology->arena);
}

void topology_unref(Topology *topology)
{
    g_atomic_rc_box_release_full(topology, clear);
}

void topology_add_table(Topology *topology, const char *name, Regions *regions)
{
    TopologyTable table = {g_string_chunk_insert(topology->arena, name), regions_ref(regions),
                           topology->places->len};
    for (guint i = 0; i < regions->items->len; i++) {
        Place place = {regions_at(regions, i), topology->tables->len, i};
        g_array_append_val(topology->places, place);
        if (place.region->name)
            g_hash_table_insert(topology->by_name, (char *)place.region->name,
                                GUINT_TO_POINTER(topology->places->len));
    }
    g_array_append_val(topology->tables, table);
    g_hash_table_insert(topology->tables_by_name, (char *)table.name,
                        GUINT_TO_POINTER(topology->tables->len));
}

const Place *topology_place(const Topology *topology, guint index)
{
    return &g_array_index(topology->places, Place, index);
}

const TopologyTable *topology_table_of(const Topology *topology, guint index)
{
    return &g_array_index(topology->tables, TopologyTable, topology_place(topology, index)->table);
}

const TopologyTable *topology_table_named(const Topology *topology, const char *name)
{
    guint after = name ? GPOINTER_TO_UINT(g_hash_table_lookup(topology->tables_by_name, name)) : 0;
    return after ? &g_array_index(topology->tables, TopologyTable, after - 1) : NULL;
}

int topology_find(const Topology *topology, const char *name)
{
    return name ? GPOINTER_TO_INT(g_hash_table_lookup(topology->by_name, name)) - 1 : -1;
}

char *topology_describe(const Topology *topology, guint index)
{
    gboolean several = topology->tables->len > 1;
    return g_strdup_printf("region %u%s%s", topology_place(topology, index)->number,
                           several ? " of " : "",
                           several ? topology_table_of(topology, index)->name : "");
}

GPtrArray *topology_servers(const Topology *topology)
{
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *servers = g_ptr_array_new();
    for (guint i = 0; i < topology->places->len; i++) {
        char *server = (char *)topology_place(topology, i)->region->server;
        if (server && g_hash_table_add(listed, server))
            g_ptr_array_add(servers, server);
    }
    return servers;
}
