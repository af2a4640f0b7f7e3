#include "net/source/known_tables.h"

#include "base/lock.h"

struct KnownTables {
    GMutex lock;
    GHashTable *by_name; /* of KnownTable */
};

void known_table_clear(KnownTable *table)
{
    g_clear_pointer(&table->closed, regions_unref);
}

static void free_table(gpointer data)
{
    KnownTable *table = data;
    call_window_free(table->gets);
    call_window_free(table->puts);
    known_table_clear(table);
    g_free(table);
}

KnownTables *known_tables_new(void)
{
    KnownTables *tables = g_new(KnownTables, 1);
    g_mutex_init(&tables->lock);
    tables->by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_table);
    return tables;
}

void known_tables_free(KnownTables *tables)
{
    g_hash_table_unref(tables->by_name);
    g_mutex_clear(&tables->lock);
    g_free(tables);
}

static KnownTable *table_named(KnownTables *tables, const char *name)
{
    KnownTable *table = g_hash_table_lookup(tables->by_name, name);
    if (!table) {
        table = g_new(KnownTable, 1);
        *table = (KnownTable){.gets = call_window_new(), .puts = call_window_new()};
        g_hash_table_insert(tables->by_name, g_strdup(name), table);
    }
    return table;
}

static gboolean was_closed(const KnownTable *table, const Region *region)
{
    const Regions *closed = table->closed;
    return closed && g_strcmp0(regions_at(closed, regions_find(closed, region->start))->name,
                               region->name) == 0;
}

void known_tables_set_regions(KnownTables *tables, const char *name, const Regions *regions)
{
    LOCK_FOR_SCOPE(&tables->lock);
    KnownTable *table = table_named(tables, name);
    g_autoptr(Regions) closed = regions_new();
    for (guint i = 0; regions && i < regions->items->len; i++) {
        const Region *region = regions_at(regions, i);
        if (region->is_closed && (!table->is_listed || was_closed(table, region)))
            regions_add(closed, region->start, region->end, BYTES_NONE,
                        bytes_of(region->name ? region->name : ""));
    }
    known_table_clear(table);
    table->closed = closed->items->len ? g_steal_pointer(&closed) : NULL;
    if (!table->is_listed)
        table->first_listed = g_get_monotonic_time();
    table->is_listed = TRUE;
}

void known_tables_set_info(KnownTables *tables, const char *name, const TableInfo *info)
{
    LOCK_FOR_SCOPE(&tables->lock);
    KnownTable *table = table_named(tables, name);
    table->is_described = TRUE;
    table->may_have_mob = info->families->len == 0;
    for (guint i = 0; i < info->families->len; i++)
        table->may_have_mob |= g_array_index(info->families, Family, i).may_be_mob;
}

KnownTable known_tables_get(KnownTables *tables, const char *name)
{
    LOCK_FOR_SCOPE(&tables->lock);
    KnownTable copy = *table_named(tables, name);
    if (copy.closed)
        regions_ref(copy.closed);
    return copy;
}
