#include "offline/recording/incidents.h"

#include "offline/recording/probes.h"
#include "offline/recording/samples.h"

/* The columns of the query in read_incidents. */
enum {
    ID,
    KIND,
    BEGAN,
    ENDED,
    PEAK_TIME,
    TABLE,
    NUMBER,
    REGION_NAME,
    SERVER,
    MEASURE,
    PEAK,
    QUEUE,
    GC_SHARE,
    BLOCKED,
    CAUSE,
    CLIENT,
    SCHEME,
    PROBED_KEYS,
    LEADER,
};

void incidents_store(Database *database, Incident *incident)
{
    const Health *health = &incident->health;
    gboolean is_hot = incident_is_hot(incident);
    incident->id = database_insert(
        database,
        "INSERT OR REPLACE INTO incidents (id, kind, began, ended, peak_time, table_name, region,"
        " region_name, server, measure, peak, queue, gc_share, blocked)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, round(?, 1), ?, round(?, 3), ?)",
        SQL_VALUES(
            incident->id ? sql_number(incident->id) : SQL_NULL,
            sql_text(incident_kind_name(incident->kind)), sql_number(incident->began),
            sql_number(incident->ended), sql_number(incident->peak_time), sql_text(incident->table),
            incident->table ? sql_number(incident->number) : SQL_NULL,
            sql_text(incident->region_name), sql_text(incident->server),
            sql_text(is_hot ? incident_measure_name(incident->measure) : NULL),
            sql_real(incident->peak), health->queue < 0 ? SQL_NULL : sql_number(health->queue),
            sql_real(health->gc_share),
            incident->kind == INCIDENT_STALLED ? sql_number(health->blocked) : SQL_NULL));
}

static void free_scheme(gpointer scheme)
{
    if (scheme)
        scheme_unref(scheme);
}

/* `schemes` holds those that have been read, by id. */
static void read_probe(Database *database, Statement *row, GHashTable *schemes, Incident *incident)
{
    incident->cause = column_text(row, CAUSE, incident->arena);
    incident->client = column_text(row, CLIENT, incident->arena);
    if (!incident->cause || g_str_equal(incident->cause, CAUSE_INCONCLUSIVE))
        return;
    KeyGroup leader = probes_read_key_group(row, LEADER, incident->arena);
    incident_set_leader(incident, &leader, (guint)column_number(row, PROBED_KEYS, 0, G_MAXINT));
    gint64 id = column_number(row, SCHEME, 0, G_MAXINT);
    gpointer scheme = NULL;
    if (!g_hash_table_lookup_extended(schemes, GINT_TO_POINTER(id), NULL, &scheme)) {
        scheme = schemes_read(database, id, NULL);
        g_hash_table_insert(schemes, GINT_TO_POINTER(id), scheme);
    }
    incident->scheme = scheme ? scheme_ref(scheme) : NULL;
}

/* NULL if it lacks what its kind must have. */
static Incident *read_incident(Statement *row)
{
    g_autoptr(Incident) incident = incident_new(incident_kind_named(column_raw(row, KIND)));
    incident->id = sqlite3_column_int64(row, ID);
    incident->began = column_time(row, BEGAN);
    incident->ended = column_time(row, ENDED);
    incident->peak_time = column_time(row, PEAK_TIME);
    incident->server = column_text(row, SERVER, incident->arena);
    if (incident_is_hot(incident)) {
        incident->measure = incident_measure_named(column_raw(row, MEASURE));
        incident->peak = column_rate(row, PEAK);
    } else if (incident->kind == INCIDENT_STALLED) {
        double queue = column_rate(row, QUEUE);
        incident->health = (Health){isnan(queue) ? -1 : (gint64)queue, column_rate(row, GC_SHARE),
                                    (gboolean)column_number(row, BLOCKED, FALSE, TRUE)};
    }
    gboolean has_subject = incident->server != NULL;
    if (incident->kind == INCIDENT_HOT_REGION) {
        incident->table = column_text(row, TABLE, incident->arena);
        incident->number = (guint)column_number(row, NUMBER, 0, G_MAXINT);
        incident->region_name = column_text(row, REGION_NAME, incident->arena);
        has_subject = incident->table && incident->region_name;
    }
    gboolean valid =
        has_subject && incident->kind < INCIDENT_KIND_COUNT && incident->measure < MEASURE_COUNT;
    return valid ? g_steal_pointer(&incident) : NULL;
}

static void read_incidents(Database *database, const char *table, Span period, GPtrArray *incidents)
{
    g_autoptr(GHashTable) schemes = g_hash_table_new_full(NULL, NULL, NULL, free_scheme);
    g_autoptr(Statement) rows = database_query(
        database,
        "SELECT i.id, kind, began, ended, peak_time, i.table_name, i.region, i.region_name, server,"
        " i.measure, peak, queue, gc_share, blocked, reading, client, scheme, p.keys, k.keys, key,"
        " is_one_row, who, month FROM incidents i"
        " LEFT JOIN probes p ON p.id = (SELECT max(id) FROM probes WHERE incident = i.id)"
        " LEFT JOIN probe_keys k ON k.probe = p.id AND rank = 1"
        " WHERE ended > ?1 AND began <= ?2 AND (?3 IS NULL OR ifnull(i.table_name, ?3) = ?3)"
        " ORDER BY began, i.id",
        SQL_VALUES(sql_number(period.first), sql_number(period.last), sql_text(table)));
    while (database_next(database, rows)) {
        Incident *incident = read_incident(rows);
        if (!incident) {
            database_fail_damaged(database, "an incident");
            return;
        }
        read_probe(database, rows, schemes, incident);
        g_ptr_array_add(incidents, incident);
    }
}

Timeline *incidents_read_timeline(Database *database, const char *table, Span period)
{
    Timeline *timeline = timeline_new();
    Extent extent = samples_whole_extent(database);
    timeline->began = extent.began;
    timeline->ended = extent.ended;
    g_autoptr(Statement) last = database_query(database, "SELECT max(ended) FROM gaps", NULL);
    if (timeline->ended && database_next(database, last))
        timeline->ended = MAX(timeline->ended, column_time(last, 0));
    read_incidents(database, table, period, timeline->incidents);
    g_autoptr(Statement) rows =
        database_query(database,
                       "SELECT began, ended, ifnull(reason, '') FROM gaps"
                       " WHERE ended > ? AND began <= ? ORDER BY began",
                       SQL_VALUES(sql_number(period.first), sql_number(period.last)));
    while (database_next(database, rows)) {
        Gap gap = {column_time(rows, 0), column_time(rows, 1),
                   column_text(rows, 2, timeline->arena)};
        g_array_append_val(timeline->gaps, gap);
    }
    return timeline;
}
