#include "cluster/load/replicas.h"

#include "cluster/rows/region_name.h"

enum {
    MAX_REPLICAS = 16
};

struct ReplicaNames {
    const Topology *topology;
    GHashTable *places; /* encoded name -> place + 1 */
    guint *listed;      /* for each table, the highest replica whose names are in `places` */
};

ReplicaNames *replica_names_new(const Topology *topology)
{
    ReplicaNames names = {topology, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                          g_new0(guint, topology->tables->len)};
    return g_memdup2(&names, sizeof names);
}

void replica_names_free(ReplicaNames *names)
{
    g_hash_table_unref(names->places);
    g_free(names->listed);
    g_free(names);
}

static void add_names(ReplicaNames *names, const TopologyTable *table, guint replica)
{
    for (guint i = 0; i < table->regions->items->len; i++) {
        const Region *region = regions_at(table->regions, i);
        g_hash_table_insert(
            names->places,
            region_name_encode_replica(table->name, region->start, region->id, replica),
            GUINT_TO_POINTER(table->first + i + 1));
    }
}

int replica_names_find(ReplicaNames *names, const char *table, guint replica, const char *name)
{
    const TopologyTable *found = topology_table_named(names->topology, table);
    if (!found || replica > MAX_REPLICAS)
        return -1;
    guint *listed = &names->listed[topology_place(names->topology, found->first)->table];
    while (*listed < replica)
        add_names(names, found, ++*listed);
    return GPOINTER_TO_INT(g_hash_table_lookup(names->places, name)) - 1;
}
