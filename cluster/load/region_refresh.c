#include "cluster/load/region_refresh.h"

#include "base/error.h"

static GHashTable *digests_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static void toggle(GHashTable *digests, const char *table, const char *region, const char *server)
{
    guint digest = GPOINTER_TO_UINT(g_hash_table_lookup(digests, table));
    digest ^= (g_str_hash(region) * 31 + g_str_hash(server)) * 2654435761U;
    g_hash_table_insert(digests, g_strdup(table), GUINT_TO_POINTER(digest));
}

/* For each table, a hash of the differences between the reports and the topology; 0 if there are
 * none. A difference may last, so the regions are read again only when the hash changes. */
static GHashTable *compare(const RegionRefresh *refresh, const Measurement *measurement)
{
    GHashTable *digests = digests_new();
    for (guint i = 0; i < measurement->servers->len; i++) {
        const ServerReport *server = &g_array_index(measurement->servers, ServerReport, i);
        for (guint j = 0; server->regions && j < server->regions->len; j++) {
            const RegionReport *region = &g_array_index(server->regions, RegionReport, j);
            gboolean is_watched = refresh->table ? g_str_equal(region->table, refresh->table)
                                                 : !g_str_has_prefix(region->table, "hbase:");
            if (is_watched && region->replica == 0)
                toggle(digests, region->table, region->name, server->name);
            /* It was listed as it opened, or is reported though closed. Neither lasts. */
            int place = topology_find(refresh->topology, region->name);
            if (place >= 0 && !topology_place(refresh->topology, (guint)place)->region->server)
                toggle(digests, region->table, region->name,
                       format_whole((guint64)measurement->fetched).text);
        }
    }
    for (guint i = 0; i < refresh->topology->places->len; i++) {
        const Region *region = topology_place(refresh->topology, i)->region;
        if (region->name && region->server)
            toggle(digests, topology_table_of(refresh->topology, i)->name, region->name,
                   region->server);
    }
    return digests;
}

static gboolean has_changed(const RegionRefresh *refresh, GHashTable *digests, const char *table)
{
    gpointer digest = g_hash_table_lookup(digests, table);
    return digest && digest != g_hash_table_lookup(refresh->digests, table);
}

/* A disabled table still lists its regions, so its state is asked for too. Among many tables, that
 * is done only for those that look closed or have changed. */
static Regions *read_regions(const RegionRefresh *refresh, const char *table, gboolean changed,
                             GCancellable *cancellable, GError **error)
{
    g_autoptr(Regions) regions = source_regions(refresh->source, table, cancellable, error);
    g_autoptr(GError) failure = NULL;
    if (regions && (refresh->table || changed || regions_count_servers(regions) == 0)) {
        TableInfo *info = source_describe(refresh->source, table, cancellable, &failure);
        g_clear_pointer(&info, table_info_free);
    }
    if (error_is(failure, ERROR_DISABLED)) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return NULL;
    }
    return g_steal_pointer(&regions);
}

gboolean region_refresh_is_table_gone(const GError *error)
{
    return error_is(error, ERROR_NO_TABLE) || error_is(error, ERROR_DISABLED);
}

static Topology *read_topology(const RegionRefresh *refresh, GHashTable *digests,
                               GCancellable *cancellable, GError **error)
{
    g_autoptr(GPtrArray) names =
        refresh->table ? g_ptr_array_new() : source_tables(refresh->source, cancellable, error);
    g_autoptr(Topology) topology = topology_new();
    if (refresh->table)
        g_ptr_array_add(names, (char *)refresh->table);
    for (guint i = 0; names && i < names->len; i++) {
        const char *name = names->pdata[i];
        const TopologyTable *known =
            refresh->topology ? topology_table_named(refresh->topology, name) : NULL;
        g_autoptr(GError) failure = NULL;
        gboolean changed = has_changed(refresh, digests, name);
        g_autoptr(Regions) regions =
            known && !changed ? regions_ref(known->regions)
                              : read_regions(refresh, name, changed, cancellable, &failure);
        if (regions)
            topology_add_table(topology, name, regions);
        else if ((refresh->table || !region_refresh_is_table_gone(failure)) &&
                 !call_succeeded(&failure, error))
            return NULL;
    }
    return names ? g_steal_pointer(&topology) : NULL;
}

gboolean region_refresh_update(RegionRefresh *refresh, const Measurement *measurement,
                               GCancellable *cancellable, GError **error)
{
    g_autoptr(GHashTable) digests =
        refresh->topology && measurement ? compare(refresh, measurement) : digests_new();
    g_autoptr(GList) tables = g_hash_table_get_keys(digests);
    gboolean due = !refresh->topology;
    for (const GList *table = tables; table; table = table->next)
        due |= has_changed(refresh, digests, table->data);
    Topology *topology = due ? read_topology(refresh, digests, cancellable, error) : NULL;
    if (topology) {
        region_refresh_clear(refresh);
        refresh->topology = topology;
        refresh->digests = measurement ? compare(refresh, measurement) : digests_new();
    } else if (measurement && !due) {
        /* Forget the differences that are over, so that they count if they come back. */
        g_hash_table_unref(refresh->digests);
        refresh->digests = g_steal_pointer(&digests);
    }
    return topology || !due;
}

void region_refresh_clear(RegionRefresh *refresh)
{
    g_clear_pointer(&refresh->topology, topology_unref);
    g_clear_pointer(&refresh->digests, g_hash_table_unref);
}
