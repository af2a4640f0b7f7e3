#include "offline/recording/writer.h"

#include "base/error.h"
#include "cluster/load/incident_finder.h"
#include "offline/recording/clock.h"
#include "offline/recording/file.h"
#include "offline/recording/heavy_reads.h"
#include "offline/recording/incidents.h"
#include "offline/recording/number_list.h"
#include "offline/recording/probes.h"
#include "offline/recording/region_log.h"
#include "offline/recording/samples.h"
#include "offline/recording/tables.h"
#include "offline/recording/thinning.h"

enum {
    FIRST_SAMPLE_MS = 3000, /* the time that a sample stands for when none came just before it */
    SIZES_PERIOD = 10 * MINUTE_MS,
    DELETION_PERIOD = 10 * MINUTE_MS,
    USUAL_KEEP = 14 * DAY_MS,
};

struct RecordingWriter {
    RecordingFile file;
    RecordingOptions options;
    char *origin, *earlier_origin, *metrics;
    RegionLog *regions;
    IncidentFinder *finder;
    RecordingClock clock;
    ClockStep step;      /* of the latest load */
    gint64 earlier_keep; /* 0 if the file does not say */
    gint64 end;          /* of the last sample or gap */
    gboolean has_stored; /* in this run */
    gint64 gap_began;    /* of the gap that this run is in; 0 if it is in none */
    gint64 sizes_time, deletion_time;
};

static void check_earlier_run(RecordingWriter *writer)
{
    Database *database = writer->file.database;
    g_autoptr(GStringChunk) arena = g_string_chunk_new(64);
    g_autoptr(Statement) row =
        database_query(database, "SELECT origin, masked, keep FROM recording", NULL);
    gboolean has_run = database_next(database, row);
    writer->earlier_keep = has_run ? column_time(row, 2) : USUAL_KEEP;
    if (!writer->options.keep)
        writer->options.keep = writer->earlier_keep;
    if (!has_run)
        return;
    writer->earlier_origin = g_strdup(column_text(row, 0, arena));
    gboolean masked = sqlite3_column_int(row, 1) != 0;
    if (masked != writer->options.masked)
        user_fail(&database->failure,
                  "%s was recorded %s --mask; do the same now, or name another file",
                  database->path, masked ? "with" : "without");
}

/* Goes on from where the file ends. */
static void resume(RecordingWriter *writer)
{
    Database *database = writer->file.database;
    g_autoptr(Timeline) extent = incidents_read_timeline(database, NULL, PAST_NOTHING);
    writer->end = extent->ended;
    writer->gap_began = writer->sizes_time = writer->deletion_time = 0;
    g_clear_pointer(&writer->finder, incident_finder_free);
    writer->finder = incident_finder_new();
    g_autoptr(Timeline) latest =
        incidents_read_timeline(database, NULL, (Span){writer->end - INCIDENT_CALM, G_MAXINT64});
    for (guint i = 0; i < latest->incidents->len; i++)
        incident_finder_resume(writer->finder, latest->incidents->pdata[i]);
}

RecordingWriter *recording_writer_open(const char *path, const RecordingOptions *options,
                                       GError **error)
{
    g_autoptr(RecordingWriter) writer = g_new0(RecordingWriter, 1);
    writer->options = *options;
    writer->options.origin = writer->origin = g_strdup(options->origin);
    if (!recording_file_open(&writer->file, path, error))
        return NULL;
    Database *database = writer->file.database;
    database->masked = options->masked;
    database_begin(database);
    tables_upgrade(database);
    check_earlier_run(writer);
    resume(writer);
    writer->clock.opened_end = writer->end;
    writer->regions = region_log_new(database);
    return database_commit(database, error) ? g_steal_pointer(&writer) : NULL;
}

void recording_writer_close(RecordingWriter *writer)
{
    g_clear_pointer(&writer->regions, region_log_free);
    g_clear_pointer(&writer->finder, incident_finder_free);
    recording_file_close(&writer->file, writer->has_stored);
    g_free(writer->origin);
    g_free(writer->earlier_origin);
    g_free(writer->metrics);
    g_free(writer);
}

Database *recording_writer_finish(RecordingWriter *writer)
{
    Database *database = g_steal_pointer(&writer->file.database);
    database->is_writable = FALSE;
    recording_writer_close(writer);
    return database;
}

const char *recording_writer_earlier_origin(const RecordingWriter *writer)
{
    return writer->earlier_origin;
}

gint64 recording_writer_keep(const RecordingWriter *writer)
{
    return writer->options.keep;
}

gint64 recording_writer_moved(const RecordingWriter *writer)
{
    return writer->step.moved;
}

gint64 recording_writer_end(const RecordingWriter *writer)
{
    return writer->end;
}

/* From the end of the recording to `ended`. A gap that goes on keeps its first reason. */
static void add_gap(RecordingWriter *writer, gint64 ended, const char *reason)
{
    if (!writer->end || ended <= writer->end)
        return;
    writer->gap_began = writer->gap_began ? writer->gap_began : writer->end;
    database_run(
        writer->file.database,
        "INSERT INTO gaps (began, ended, reason) VALUES (?, ?, ?)"
        " ON CONFLICT (began) DO UPDATE SET ended = excluded.ended",
        SQL_VALUES(sql_number(writer->gap_began), sql_number(ended), sql_sentence(reason)));
    writer->end = ended;
}

static void store_origin(RecordingWriter *writer, const char *metrics)
{
    if (writer->metrics && g_strcmp0(metrics, writer->metrics) == 0)
        return;
    g_free(writer->metrics);
    writer->metrics = g_strdup(metrics);
    database_run(writer->file.database,
                 "INSERT OR REPLACE INTO recording (rowid, origin, metrics, masked, keep)"
                 " VALUES (1, ?, ?, ?, nullif(?, 0))",
                 SQL_VALUES(sql_text(writer->origin), sql_text(metrics),
                            sql_number(writer->options.masked), sql_number(writer->options.keep)));
}

/* A JSON object from slot to state, for the regions that have no rate; NULL if there are none. */
static char *format_states(const RecordingWriter *writer, const Load *load)
{
    GString *states = g_string_new(NULL);
    for (guint place = 0; place < load->topology->places->len; place++)
        if (load->regions[place].state != RATE_KNOWN)
            g_string_append_printf(states, "%c\"%u\":\"%s\"", states->len ? ',' : '{',
                                   region_log_slot(writer->regions, place),
                                   rate_state_name(load->regions[place].state));
    gboolean is_empty = states->len == 0;
    return g_string_free(g_string_append_c(states, '}'), is_empty);
}

static void store_rates(const RecordingWriter *writer, const Load *load, gint64 began)
{
    g_auto(StoredSample) sample = stored_sample_new();
    sample.began = began;
    sample.ended = writer->step.time;
    sample.covered = sample.ended - began;
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
        GArray *rates = sample.means[measure];
        number_list_grow(rates, region_log_slot_count(writer->regions));
        for (guint place = 0; place < load->topology->places->len; place++)
            g_array_index(rates, double, region_log_slot(writer->regions, place)) =
                load_rate(load, place, measure);
    }
    g_autofree char *states = format_states(writer, load);
    samples_insert(writer->file.database, &sample, states);
}

static void store_sizes(RecordingWriter *writer, const Load *load, gint64 time)
{
    g_autoptr(GArray) stored = number_list_new();
    g_autoptr(GArray) memstore = number_list_new();
    number_list_grow(stored, region_log_slot_count(writer->regions));
    number_list_grow(memstore, stored->len);
    for (guint place = 0; place < load->topology->places->len; place++) {
        guint slot = region_log_slot(writer->regions, place);
        g_array_index(stored, double, slot) = (double)load->regions[place].sizes.stored;
        g_array_index(memstore, double, slot) = (double)load->regions[place].sizes.memstore;
    }
    g_autofree char *stored_list = number_list_format(stored);
    g_autofree char *memstore_list = number_list_format(memstore);
    database_run(writer->file.database,
                 "INSERT OR REPLACE INTO sizes (time, stored, memstore) VALUES (?, ?, ?)",
                 SQL_VALUES(sql_number(time), sql_text(stored_list), sql_text(memstore_list)));
    writer->sizes_time = time;
}

/* When a sample begins if it does not follow another. */
static gint64 beginning_of(const RecordingWriter *writer)
{
    gint64 time = writer->step.time;
    gint64 started = writer->options.started;
    return MAX(started < time ? started : 0, time - FIRST_SAMPLE_MS);
}

/* The caller owns the array of incidents. */
static GPtrArray *add_sample(RecordingWriter *writer, const Load *load)
{
    gint64 began = writer->end ? writer->end : beginning_of(writer);
    store_origin(writer, load->source);
    region_log_update(writer->regions, load, began);
    store_rates(writer, load, began);
    heavy_reads_store(writer->file.database, load, began, writer->step.time);
    if (began - writer->sizes_time >= SIZES_PERIOD)
        store_sizes(writer, load, began);
    GPtrArray *incidents = incident_finder_update(writer->finder, load, began, writer->step.time);
    for (guint i = 0; i < incidents->len; i++)
        incidents_store(writer->file.database, incidents->pdata[i]);
    writer->end = writer->step.time;
    writer->gap_began = 0;
    return incidents;
}

/* Marks the time before this load that its rates say nothing about. */
static void add_gap_before(RecordingWriter *writer)
{
    gint64 ended = beginning_of(writer);
    if (writer->gap_began) {
        add_gap(writer, ended, "");
    } else if (!writer->has_stored || writer->step.time - writer->end > writer->options.longest) {
        add_gap(writer, ended,
                writer->has_stored
                    ? "the recorder was paused or too slow, or the machine's clock jumped"
                    : "the recorder was not running");
        writer->gap_began = 0;
    }
}

static void thin(RecordingWriter *writer, gint64 previous_end)
{
    gint64 now = writer->end;
    gint64 keep = writer->options.keep;
    if ((previous_end - 1) / MINUTE_MS != (now - 1) / MINUTE_MS)
        thinning_summarise(writer->file.database, now);
    if (now - writer->deletion_time >= (keep ? MIN(DELETION_PERIOD, keep / 10) : DELETION_PERIOD)) {
        thinning_delete(writer->file.database, now, keep);
        writer->deletion_time = now;
    }
}

/* Whoever shortens `keep` expects what is older by the calendar to go, gaps or not. */
static void shorten(const RecordingWriter *writer, const Load *load)
{
    gint64 keep = writer->options.keep;
    if (keep && (!writer->earlier_keep || keep < writer->earlier_keep) &&
        !recording_clock_is_doubtful(load))
        thinning_delete_before(writer->file.database, load->now->time - keep);
}

GPtrArray *recording_writer_add(RecordingWriter *writer, const Load *load, GError **error)
{
    Database *database = writer->file.database;
    database_begin(database);
    writer->step = recording_clock_step(&writer->clock, database, load, writer->end);
    if (writer->step.moved)
        resume(writer);
    gint64 previous_end = writer->end;
    add_gap_before(writer);
    if (load->problem)
        add_gap(writer, writer->step.time, load->problem);
    g_autoptr(GPtrArray) incidents = load->problem ? incidents_new() : add_sample(writer, load);
    thin(writer, previous_end);
    if (!writer->has_stored)
        shorten(writer, load);
    if (!database_commit(database, error))
        return NULL;
    writer->has_stored = TRUE;
    return g_steal_pointer(&incidents);
}

gboolean recording_writer_add_scheme(RecordingWriter *writer, const char *table,
                                     const Scheme *scheme, const Fit *fit, GError **error)
{
    database_begin(writer->file.database);
    schemes_store(writer->file.database, table, scheme, fit, writer->end);
    return database_commit(writer->file.database, error);
}

gboolean recording_writer_add_probe(RecordingWriter *writer, Incident *incident,
                                    const ProbeReport *report, Scheme *scheme, const Fit *fit,
                                    GError **error)
{
    Database *database = writer->file.database;
    incident_set_probe(incident, report, scheme);
    database_begin(database);
    gint64 id = scheme ? schemes_store(database, incident->table, scheme, fit, writer->end) : 0;
    /* With a short `keep`, the incident may be gone already. */
    if (database_run(database, "SELECT 1 FROM incidents WHERE id = ?",
                     SQL_VALUES(sql_number(incident->id))))
        probes_insert(database, incident->id, report, id);
    return database_commit(database, error);
}
