#include "offline/recording/replay.h"

#include <jansson.h>

#include "base/format.h"
#include "cluster/load/verdict.h"
#include "offline/recording/columns.h"
#include "offline/recording/heavy_reads.h"
#include "offline/recording/incidents.h"
#include "offline/recording/number_list.h"
#include "offline/recording/probes.h"

typedef struct {
    Database *database;
    const PastRegions *regions;
    const StoredSample *row; /* the finest at that time */
    const Timeline *around;  /* what overlaps the sample or the column */
    const PastMoment *past;
    const char *problem;
} Replay;

/* The finest row that holds a time. */
static gboolean find_row(Database *database, gint64 time, StoredSample *row)
{
    for (guint level = 0; level < SAMPLE_LEVELS; level++) {
        g_autoptr(Statement) rows = samples_query(database, SAMPLE_STEPS[level], time, time + 1);
        if (samples_next(database, rows, TRUE, row))
            return TRUE;
    }
    return FALSE;
}

/* The step of the finest row that holds a time, or else of the last one before it. */
static gint64 finest_step(Database *database, gint64 time, const StoredSample *row)
{
    if (row->ended)
        return row->step;
    return database_run(database,
                        "SELECT step FROM samples WHERE ended <= ? ORDER BY ended DESC, step",
                        SQL_VALUES(sql_number(time)));
}

static int find_server(Load *load, const char *name)
{
    for (guint i = 0; i < load->servers->len; i++)
        if (g_str_equal(load_server(load, i)->name, name))
            return (int)i;
    ServerLoad server = {.name = load_keep(load, name), .health = HEALTH_UNKNOWN};
    server.instance = server.name;
    g_array_append_val(load->servers, server);
    return (int)load->servers->len - 1;
}

static void add_servers(const Replay *replay, Load *load)
{
    g_autoptr(GPtrArray) names = topology_servers(load->topology);
    g_ptr_array_sort(names, text_compare_at);
    for (guint i = 0; i < names->len; i++)
        find_server(load, names->pdata[i]);
    for (guint i = 0; i < replay->around->incidents->len; i++) {
        const Incident *incident = replay->around->incidents->pdata[i];
        if (incident_is_hot(incident))
            continue;
        ServerLoad *server = load_server(load, (guint)find_server(load, incident->server));
        if (incident->kind == INCIDENT_STALLED) {
            server->health = incident->health;
        } else {
            server->silent = TRUE;
            server->age = MIN(replay->past->ended, incident->ended) - incident->began;
        }
    }
}

/* The `states` of the finest row, or NULL. The caller owns a reference. */
static json_t *read_states(const Replay *replay)
{
    g_autoptr(Statement) row =
        database_query(replay->database, "SELECT states FROM samples WHERE step = 0 AND ended = ?",
                       SQL_VALUES(sql_number(replay->row->ended)));
    const char *text = database_next(replay->database, row) ? column_raw(row, 0) : NULL;
    return text ? json_loads(text, 0, NULL) : NULL;
}

static RateState state_without_rate(const json_t *states, guint slot, gboolean is_silent)
{
    const char *name = json_string_value(json_object_get(states, format_whole(slot).text));
    for (RateState state = RATE_FIRST; state < RATE_STATE_COUNT; state++)
        if (g_strcmp0(name, rate_state_name(state)) == 0)
            return state;
    return is_silent ? RATE_SILENT : RATE_ABSENT;
}

static void add_regions(const Replay *replay, Load *load)
{
    json_auto_t *states = read_states(replay);
    for (guint place = 0; place < load->topology->places->len; place++) {
        RegionLoad *region = &load->regions[place];
        const char *server = topology_place(load->topology, place)->region->server;
        region->server = server ? find_server(load, server) : -1;
        region->state = RATE_KNOWN;
        if (isnan(load_total_rate(load, place)))
            region->state = state_without_rate(
                states, g_array_index(replay->regions->own, PastRegion, place).slot,
                server && load_server(load, (guint)region->server)->silent);
    }
}

static gint64 size_at(const GArray *list, guint slot)
{
    double size = number_list_at(list, slot);
    return isnan(size) ? -1 : (gint64)size;
}

/* The last that were stored before that time. */
static void add_sizes(const Replay *replay, Load *load)
{
    g_autoptr(GArray) stored = number_list_new();
    g_autoptr(GArray) memstore = number_list_new();
    g_autoptr(Statement) row = database_query(
        replay->database,
        "SELECT time, stored, memstore FROM sizes WHERE time <= ? ORDER BY time DESC",
        SQL_VALUES(sql_number(replay->past->time)));
    if (!database_next(replay->database, row))
        return;
    if (!number_list_parse(column_raw(row, 1), stored) ||
        !number_list_parse(column_raw(row, 2), memstore))
        database_fail_damaged(replay->database, "the sizes");
    for (guint place = 0; place < load->topology->places->len; place++) {
        const PastRegion *region = &g_array_index(replay->regions->own, PastRegion, place);
        if (region->since > column_time(row, 0))
            continue;
        load->regions[place].sizes.stored = size_at(stored, region->slot);
        load->regions[place].sizes.memstore = size_at(memstore, region->slot);
    }
}

/* Its history is the first `length` of `history`. */
static Load *make_load(const Replay *replay, Sample *now, const GPtrArray *history, guint length)
{
    Load *load = load_new(now);
    add_servers(replay, load);
    add_regions(replay, load);
    add_sizes(replay, load);
    heavy_reads_restore(replay->database, (Span){replay->past->began, replay->past->ended - 1},
                        load);
    g_autoptr(Statement) row =
        database_query(replay->database, "SELECT metrics FROM recording", NULL);
    if (database_next(replay->database, row))
        load->source = column_text(row, 0, load->arena);
    load->source = load->source ? load->source : "a recording";
    load->problem = load_keep(load, replay->problem);
    load->serial = 1;
    load->settled = TRUE;
    /* The verdict gets no history, from whose long columns it would read a wrong time. */
    load_judge(load);
    for (guint i = 0; i < length; i++)
        g_ptr_array_add(load->history, sample_ref(history->pdata[i]));
    if (load->problem) {
        g_autofree char *text = g_strdup_printf("Nothing was recorded then: %s.", load->problem);
        load->verdict.text = load_keep(load, text);
    }
    return load;
}

/* A gap that holds the time, or NULL. */
static const Gap *find_gap(const Timeline *timeline, gint64 time)
{
    for (guint i = 0; i < timeline->gaps->len; i++) {
        const Gap *gap = &g_array_index(timeline->gaps, Gap, i);
        if (gap->began <= time && time < gap->ended)
            return gap;
    }
    return NULL;
}

static gboolean has_rates(const Sample *sample)
{
    for (gsize i = 0; i < (gsize)sample->topology->places->len * MEASURE_COUNT; i++)
        if (!isnan(sample->store[i]))
            return TRUE;
    return FALSE;
}

/* Sets the period and the peaks of `past`, and returns a history of one sample. */
static GPtrArray *read_sample(const PastRegions *regions, const StoredSample *row, const Gap *gap,
                              PastMoment *past)
{
    g_auto(StoredSample) nothing = stored_sample_new();
    nothing.began = gap ? gap->began : past->time;
    nothing.ended = gap ? gap->ended : past->time + 1;
    if (gap || !row->ended)
        row = &nothing;
    past->began = row->began;
    past->ended = row->ended;
    past->is_thinned = row->step != 0;
    past->peaks = past_regions_sample(regions, row, TRUE);
    GPtrArray *history = g_ptr_array_new_with_free_func((GDestroyNotify)sample_unref);
    g_ptr_array_add(history, past_regions_sample(regions, row, FALSE));
    return history;
}

/* The time of the request, within the recording. The latest is that of the last sample. */
static gint64 time_within(Database *database, gint64 time)
{
    Extent extent = samples_whole_extent(database);
    if (time != PAST_LATEST && time >= extent.ended) {
        g_autoptr(Timeline) with_gaps = incidents_read_timeline(database, NULL, PAST_NOTHING);
        extent.ended = with_gaps->ended;
    }
    return MAX(MIN(time, extent.ended - 1), extent.began);
}

PastMoment *replay_read(Database *database, const PastRequest *request)
{
    PastMoment *past = g_new0(PastMoment, 1);
    gint64 time = past->time = time_within(database, request->time);
    g_auto(PastRegions) regions = past_regions_read(database, request->table, time);
    g_auto(StoredSample) row = stored_sample_new();
    gboolean has_row = find_row(database, time, &row);
    g_autoptr(Timeline) at = incidents_read_timeline(database, request->table, (Span){time, time});
    const Gap *gap = find_gap(at, time);

    guint current = 0;
    g_autoptr(GPtrArray) history = NULL;
    if (request->step) {
        PastRequest fitted = *request;
        fitted.time = time;
        gint64 finest = finest_step(database, time, &row);
        past->finest_step = CLAMP(finest, 0, HOUR_MS);
        fitted.step = past->step = MAX(request->step, past->finest_step);
        history = columns_read(database, &regions, &fitted, &current);
        past->peaks = sample_ref(history->pdata[current]);
        past->began = past->peaks->time;
        Steps steps = columns_steps(&fitted);
        past->ended = steps_start(&steps, 1);
    } else {
        history = read_sample(&regions, &row, gap, past);
    }

    Span period = {past->began, past->ended - 1};
    g_autoptr(Timeline) around = incidents_read_timeline(database, request->table, period);
    Replay replay = {database, &regions, &row, around, past, NULL};
    Sample *now = history->pdata[current];
    if ((gap || !has_row) && !has_rates(now))
        replay.problem = gap ? gap->reason : "the recording has no sample for that time";
    past->load = make_load(&replay, now, history, current + 1);
    past->with_later = history->len == current + 1 ? load_ref(past->load)
                                                   : make_load(&replay, now, history, history->len);
    past->probes = probes_read(database, request->time == PAST_LATEST ? PAST_ALL : period);
    return past;
}
