#include "cluster/rows/known_tables.h"

#include "base/lock.h"

struct KnownTables {
    GMutex lock;
    GHashTable *by_name; /* of Entry */
};

typedef struct {
    KnownTable known;
    TableInfo *info; /* NULL until it is described */
    gint64 described;
} Entry;

void known_table_clear(KnownTable *table)
{
    g_clear_pointer(&table->closed, regions_unref);
}

static void free_entry(gpointer data)
{
    Entry *entry = data;
    call_window_free(entry->known.gets);
    call_window_free(entry->known.puts);
    known_table_clear(&entry->known);
    g_clear_pointer(&entry->info, table_info_free);
    g_free(entry);
}

KnownTables *known_tables_new(void)
{
    KnownTables *tables = g_new(KnownTables, 1);
    g_mutex_init(&tables->lock);
    tables->by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_entry);
    return tables;
}

void known_tables_free(KnownTables *tables)
{
    g_hash_table_unref(tables->by_name);
    g_mutex_clear(&tables->lock);
    g_free(tables);
}

static Entry *entry_named(KnownTables *tables, const char *name)
{
    Entry *entry = g_hash_table_lookup(tables->by_name, name);
    if (!entry) {
        entry = g_new(Entry, 1);
        *entry = (Entry){.known = {.gets = call_window_new(), .puts = call_window_new()}};
        g_hash_table_insert(tables->by_name, g_strdup(name), entry);
    }
    return entry;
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
    KnownTable *table = &entry_named(tables, name)->known;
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

void known_tables_note_dead_rows(KnownTables *tables, const char *name)
{
    LOCK_FOR_SCOPE(&tables->lock);
    entry_named(tables, name)->known.has_dead_rows = TRUE;
}

void known_tables_set_info(KnownTables *tables, const char *name, const TableInfo *info)
{
    LOCK_FOR_SCOPE(&tables->lock);
    Entry *entry = entry_named(tables, name);
    g_clear_pointer(&entry->info, table_info_free);
    entry->info = table_info_copy(info);
    entry->described = g_get_monotonic_time();
}

TableInfo *known_tables_info(KnownTables *tables, const char *name, gint64 since)
{
    LOCK_FOR_SCOPE(&tables->lock);
    const Entry *entry = entry_named(tables, name);
    return entry->info && entry->described >= since ? table_info_copy(entry->info) : NULL;
}

KnownTable known_tables_get(KnownTables *tables, const char *name)
{
    LOCK_FOR_SCOPE(&tables->lock);
    KnownTable copy = entry_named(tables, name)->known;
    if (copy.closed)
        regions_ref(copy.closed);
    return copy;
}
