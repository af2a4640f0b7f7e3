#include "offline/recording/region_log.h"

#include "base/escape.h"
#include "offline/recording/samples.h"
#include "offline/recording/tables.h"

/* A slot stays unused for this long, so that no summary mixes the rates of two regions. */
#define SLOT_REST (2L * HOUR_MS)

typedef struct {
    gint64 id;
    guint slot;
    gint64 number; /* as last stored; -1 before that */
    char *server;
} Entry;

struct RegionLog {
    Database *database;
    GHashTable *entries; /* the text of identity_of -> Entry */
    Topology *topology;  /* of the last load */
    GPtrArray *by_place; /* of Entry, borrowed */
    guint slot_count;
};

static void entry_free(gpointer data)
{
    g_free(((Entry *)data)->server);
    g_free(data);
}

static GHashTable *entries_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, entry_free);
}

/* Some gateways do not give a region's name. */
static char *identity_of(const char *table, const char *name, const char *start)
{
    return g_strjoin("\n", table, name ? name : start, NULL);
}

RegionLog *region_log_new(Database *database)
{
    RegionLog *log = g_new(RegionLog, 1);
    *log = (RegionLog){database, entries_new(), .by_place = g_ptr_array_new()};
    g_autoptr(Statement) rows = database_query(
        database,
        "SELECT r.id, slot, number, v.name, table_name, r.name, start_key FROM regions r"
        " JOIN placements p ON p.region = r.id"
        " AND p.since = (SELECT max(since) FROM placements WHERE region = r.id)"
        " LEFT JOIN servers v ON v.id = p.server WHERE until IS NULL",
        NULL);
    while (database_next(database, rows)) {
        Entry entry = {sqlite3_column_int64(rows, 0),
                       (guint)column_number(rows, 1, 0, RECORDING_MAX_SLOTS),
                       sqlite3_column_int64(rows, 2), g_strdup(column_raw(rows, 3))};
        g_autofree char *identity =
            identity_of(column_raw(rows, 4), column_raw(rows, 5), column_raw(rows, 6));
        /* Regions that have no names may have been stored with the same key. Each must still be
         * ended. */
        while (g_hash_table_contains(log->entries, identity)) {
            g_autofree char *same = identity;
            identity = g_strdup_printf("\n%" G_GINT64_FORMAT "%s", entry.id, same);
        }
        g_hash_table_insert(log->entries, g_steal_pointer(&identity),
                            g_memdup2(&entry, sizeof entry));
    }
    return log;
}

void region_log_free(RegionLog *log)
{
    g_hash_table_unref(log->entries);
    g_clear_pointer(&log->topology, topology_unref);
    g_ptr_array_unref(log->by_place);
    g_free(log);
}

/* The caller owns the set. It holds each slot plus one. */
static GHashTable *find_taken_slots(const RegionLog *log, gint64 now)
{
    GHashTable *taken = g_hash_table_new(NULL, NULL);
    g_autoptr(Statement) rows =
        database_query(log->database, "SELECT slot FROM regions WHERE until IS NULL OR until > ?",
                       SQL_VALUES(sql_number(now - SLOT_REST)));
    while (database_next(log->database, rows))
        g_hash_table_add(taken,
                         GUINT_TO_POINTER(column_number(rows, 0, 0, RECORDING_MAX_SLOTS) + 1));
    return taken;
}

static Entry *add_region(const RegionLog *log, const Topology *topology, guint place, guint slot,
                         gint64 since)
{
    const Region *region = topology_place(topology, place)->region;
    Entry entry = {.slot = slot, .number = -1};
    entry.id =
        database_insert(log->database,
                        "INSERT INTO regions (table_name, name, start_key, end_key, slot, since)"
                        " VALUES (?, ?, ?, ?, ?, ?)",
                        SQL_VALUES(sql_text(topology_table_of(topology, place)->name),
                                   sql_text(region->name), sql_key(region->start),
                                   sql_key(region->end), sql_number(slot), sql_number(since)));
    return g_memdup2(&entry, sizeof entry);
}

static void end_regions(const RegionLog *log, GHashTable *entries, gint64 until)
{
    GHashTableIter each;
    gpointer entry = NULL;
    for (g_hash_table_iter_init(&each, entries); g_hash_table_iter_next(&each, NULL, &entry);)
        database_run(log->database, "UPDATE regions SET until = ? WHERE id = ?",
                     SQL_VALUES(sql_number(until), sql_number(((const Entry *)entry)->id)));
}

static void take_topology(RegionLog *log, Topology *topology, gint64 began)
{
    g_autoptr(GHashTable) before = log->entries;
    g_autoptr(GHashTable) taken = find_taken_slots(log, began);
    guint next_slot = 0;
    log->entries = entries_new();
    log->slot_count = 0;
    g_ptr_array_set_size(log->by_place, 0);
    for (guint place = 0; place < topology->places->len; place++) {
        const Region *region = topology_place(topology, place)->region;
        g_autofree char *start = region->name ? NULL : escape(region->start, ESCAPE_KEY);
        char *identity = identity_of(topology_table_of(topology, place)->name, region->name, start);
        g_autofree gpointer old_identity = NULL;
        gpointer entry = g_hash_table_lookup(log->entries, identity);
        if (entry) {
            g_free(identity);
        } else {
            if (!g_hash_table_steal_extended(before, identity, &old_identity, &entry)) {
                while (g_hash_table_contains(taken, GUINT_TO_POINTER(next_slot + 1)))
                    next_slot++;
                entry = add_region(log, topology, place, next_slot++, began);
            }
            g_hash_table_insert(log->entries, identity, entry);
        }
        g_ptr_array_add(log->by_place, entry);
        log->slot_count = MAX(log->slot_count, ((const Entry *)entry)->slot + 1);
    }
    end_regions(log, before, began);
    g_clear_pointer(&log->topology, topology_unref);
    log->topology = topology_ref(topology);
}

static void place_region(const RegionLog *log, Entry *entry, guint number, const char *server,
                         gint64 since)
{
    if (server)
        database_run(log->database, "INSERT OR IGNORE INTO servers (name) VALUES (?)",
                     SQL_VALUES(sql_text(server)));
    database_run(
        log->database,
        "INSERT OR REPLACE INTO placements (region, since, number, server)"
        " VALUES (?, ?, ?, (SELECT id FROM servers WHERE name = ?))",
        SQL_VALUES(sql_number(entry->id), sql_number(since), sql_number(number), sql_text(server)));
    entry->number = number;
    g_free(entry->server);
    entry->server = g_strdup(server);
}

void region_log_update(RegionLog *log, const Load *load, gint64 began)
{
    if (log->topology != load->topology)
        take_topology(log, load->now->topology, began);
    for (guint place = 0; place < log->by_place->len; place++) {
        Entry *entry = log->by_place->pdata[place];
        guint number = topology_place(load->topology, place)->number;
        const char *server = load_server_name(load, place);
        if (entry->number != number || g_strcmp0(entry->server, server) != 0)
            place_region(log, entry, number, server, began);
    }
}

guint region_log_slot(const RegionLog *log, guint place)
{
    return ((const Entry *)log->by_place->pdata[place])->slot;
}

guint region_log_slot_count(const RegionLog *log)
{
    return log->slot_count;
}
