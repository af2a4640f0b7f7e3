#include "cluster/load/tracker.h"

#include <string.h>

#include "cluster/rows/region_name.h"

enum {
    MISSED_REPORTS = 3, /* after so many, a server is silent and a region is absent */
    MAX_REPLICAS = 16,
    HISTORY_SAMPLES = 600,
    HISTORY_BYTES = 32 << 20,
    TOPOLOGY_BYTES_PER_REGION = 200,
};

/* A region in a server's last report. Its counters start at 0 each time that it is opened. */
typedef struct {
    gint64 counts[MEASURE_COUNT];
    float rates[MEASURE_COUNT];
    Sizes sizes;
    gboolean reopened;
    guint replica; /* 0 for the primary */
    char table[];
} Counters;

typedef struct {
    char *instance, *name, *web;
    gint64 time; /* of its last report, on its clock */
    gint64 made; /* the same on ours, as near as is known */
    gint64 period;
    guint reports;
    gboolean unreachable;
    Health health;
    GHashTable *regions; /* encoded name -> Counters */
} Server;

/* What is known about a region, whichever server has it. */
typedef struct {
    RateState origin; /* RATE_FIRST, or whether it came from a split or a merge */
    gint64 reported;  /* when it was last reported, on our clock; 0 for never */
    guint64 own_subtracted, own_at_report;
} RegionState;

struct Tracker {
    OwnReads *own_reads;
    Topology *topology;
    GHashTable *replica_places; /* encoded name -> place + 1 */
    guint *named_replicas; /* for each table, the highest replica that is in `replica_places` */
    RegionState *states;   /* one for each place */
    GPtrArray *servers;    /* of Server, by name */
    GPtrArray *history;    /* of Sample */
    gint64 fetched;
    gint64 clock_offset;
    gboolean settled;
};

static void server_free(gpointer data)
{
    Server *server = data;
    g_free(server->instance);
    g_free(server->name);
    g_free(server->web);
    g_hash_table_unref(server->regions);
    g_free(server);
}

Tracker *tracker_new(OwnReads *own_reads)
{
    Tracker *tracker = g_new(Tracker, 1);
    *tracker =
        (Tracker){.own_reads = own_reads,
                  .topology = topology_new(),
                  .replica_places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                  .servers = g_ptr_array_new_with_free_func(server_free),
                  .history = g_ptr_array_new_with_free_func((GDestroyNotify)sample_unref)};
    return tracker;
}

void tracker_free(Tracker *tracker)
{
    g_hash_table_unref(tracker->replica_places);
    g_free(tracker->named_replicas);
    topology_unref(tracker->topology);
    g_free(tracker->states);
    g_ptr_array_unref(tracker->servers);
    g_ptr_array_unref(tracker->history);
    g_free(tracker);
}

static RateState origin_of(const Topology *before, const Topology *topology, guint place)
{
    const TopologyTable *table =
        topology_table_named(before, topology_table_of(topology, place)->name);
    const Region *region = topology_place(topology, place)->region;
    if (!table)
        return RATE_FIRST;
    RegionRange parents = regions_crossed(table->regions, region->start, region->end);
    return parents.first == parents.last ? RATE_SPLIT : RATE_MERGED;
}

void tracker_set_topology(Tracker *tracker, Topology *topology)
{
    g_autoptr(Topology) before = tracker->topology;
    g_autofree RegionState *states = tracker->states;
    tracker->topology = topology_ref(topology);
    g_hash_table_remove_all(tracker->replica_places);
    g_free(tracker->named_replicas);
    tracker->named_replicas = g_new0(guint, topology->tables->len);
    tracker->states = g_new(RegionState, topology->places->len);
    for (guint i = 0; i < topology->places->len; i++) {
        int known = topology_find(before, topology_place(topology, i)->region->name);
        tracker->states[i] =
            known < 0 ? (RegionState){.origin = origin_of(before, topology, i)} : states[known];
    }
}

void tracker_forget_history(Tracker *tracker)
{
    g_ptr_array_set_size(tracker->history, 0);
}

void tracker_restart(Tracker *tracker)
{
    g_ptr_array_set_size(tracker->servers, 0);
    for (guint i = 0; i < tracker->topology->places->len; i++)
        tracker->states[i] = (RegionState){.origin = RATE_FIRST};
    tracker->settled = FALSE;
}

/* Takes our own reads out of a rise in the counter. If two reports have not shown them, they are
 * forgotten. Otherwise they would later be subtracted from other people's reads. */
static gint64 subtract_own_reads(const Tracker *tracker, RegionState *state, const char *name,
                                 gint64 rise)
{
    guint64 own = own_reads_in(tracker->own_reads, name);
    guint64 ours = MIN(own - state->own_subtracted, (guint64)rise);
    state->own_subtracted = MAX(state->own_subtracted + ours, state->own_at_report);
    state->own_at_report = own;
    return rise - (gint64)ours;
}

/* How much each counter has risen; -1 where that is unknown, as after the region was reopened. */
static void find_rises(const RegionReport *report, const Counters *before, gint64 *rises)
{
    gboolean comparable = before != NULL;
    for (Measure measure = 0; comparable && measure < MEASURE_COUNT; measure++)
        comparable = report->counts[measure] >= before->counts[measure];
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
        rises[measure] = comparable && before->counts[measure] >= 0
                             ? report->counts[measure] - before->counts[measure]
                             : -1;
}

static Counters *count(Tracker *tracker, const Server *server, const RegionReport *report,
                       const Counters *before, gint64 elapsed)
{
    int place = topology_find(tracker->topology, report->name);
    RegionState *state = place < 0 ? &(RegionState){0} : &tracker->states[place];
    gsize table_size = strlen(report->table) + 1;
    Counters *counters = g_malloc(sizeof *counters + table_size);
    *counters = (Counters){
        .sizes = report->sizes, .reopened = state->reported != 0, .replica = report->replica};
    memcpy(counters->table, report->table, table_size);

    gint64 rises[MEASURE_COUNT];
    find_rises(report, elapsed > 0 ? before : NULL, rises);
    gint64 reads = subtract_own_reads(tracker, state, report->name, MAX(rises[MEASURE_READS], 0));
    /* A scan with no filter also counts a few rows as filtered, and those may be ours. */
    if (rises[MEASURE_FILTERED] <= rises[MEASURE_READS] - reads)
        rises[MEASURE_FILTERED] = MIN(rises[MEASURE_FILTERED], 0);
    rises[MEASURE_READS] = MIN(rises[MEASURE_READS], reads);
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
        counters->counts[measure] = report->counts[measure];
        counters->rates[measure] =
            rises[measure] < 0 ? NAN : (float)rises[measure] * 1000 / (float)elapsed;
    }
    /* HBase does not tell a client how many rows its scan dropped, so ours cannot be subtracted.
     * While we run such scans, the rate may fall but not rise. */
    float *filtered = &counters->rates[MEASURE_FILTERED];
    if (before && *filtered > before->rates[MEASURE_FILTERED] &&
        own_reads_filtered_since(tracker->own_reads, report->table, server->made - server->period))
        *filtered = before->rates[MEASURE_FILTERED];
    return counters;
}

/* TRUE if the report is a new one. */
static gboolean take_report(Tracker *tracker, Server *server, const ServerReport *report,
                            gint64 fetched)
{
    g_free(server->web);
    server->web = g_strdup(report->web);
    server->health = report->health;
    server->period = report->period;
    server->unreachable = report->unreachable;
    if (!report->regions || (server->reports && report->time == server->time))
        return FALSE;
    g_autoptr(GHashTable) before = server->regions;
    server->regions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (guint i = 0; i < report->regions->len; i++) {
        const RegionReport *region = &g_array_index(report->regions, RegionReport, i);
        g_hash_table_insert(server->regions, g_strdup(region->name),
                            count(tracker, server, region,
                                  g_hash_table_lookup(before, region->name),
                                  report->time - server->time));
    }
    /* The report was made after the last fetch, even if the clocks disagree. */
    server->made = MAX(fetched - report->age, server->reports ? tracker->fetched : G_MININT64);
    server->time = report->time;
    server->reports++;
    return TRUE;
}

static int compare_servers(gconstpointer a, gconstpointer b)
{
    return g_strcmp0((*(Server *const *)a)->instance, (*(Server *const *)b)->instance);
}

static Server *take_or_add_server(GPtrArray *known, const ServerReport *report, gint64 now)
{
    for (guint i = 0; i < known->len; i++)
        if (g_str_equal(((const Server *)known->pdata[i])->instance, report->instance))
            return g_ptr_array_steal_index_fast(known, i);
    Server server = {.instance = g_strdup(report->instance),
                     .name = g_strdup(report->name),
                     .made = now,
                     .regions = g_hash_table_new(g_str_hash, g_str_equal)};
    return g_memdup2(&server, sizeof server);
}

static gboolean is_silent(const Tracker *tracker, const Server *server)
{
    return server->unreachable ||
           tracker->fetched - server->made > MISSED_REPORTS * server->period + 1000;
}

static gboolean take_measurement(Tracker *tracker, const Measurement *measurement)
{
    g_autoptr(GPtrArray) known = tracker->servers;
    gboolean changed = FALSE;
    tracker->servers = g_ptr_array_new_with_free_func(server_free);
    for (guint i = 0; i < measurement->servers->len; i++) {
        const ServerReport *report = &g_array_index(measurement->servers, ServerReport, i);
        Server *server = take_or_add_server(known, report, measurement->fetched);
        changed |= take_report(tracker, server, report, measurement->fetched);
        g_ptr_array_add(tracker->servers, server);
    }
    g_ptr_array_sort(tracker->servers, compare_servers);
    tracker->fetched = measurement->fetched;
    if (measurement->date)
        tracker->clock_offset =
            measurement->date - (calendar_now() - (monotonic_ms() - measurement->fetched));
    for (guint i = 0; i < tracker->servers->len; i++)
        changed |= is_silent(tracker, tracker->servers->pdata[i]);
    return changed;
}

static void add_region(Tracker *tracker, Load *load, guint place, const Counters *counters)
{
    int index = (int)load->servers->len - 1;
    gboolean silent = load_server(load, (guint)index)->silent;
    RegionLoad *region = &load->regions[place];
    RegionState *state = &tracker->states[place];
    gboolean taken = region->server >= 0 && region->state != RATE_SILENT;
    if (taken && silent)
        return;
    *region = (RegionLoad){.server = index, .sizes = counters->sizes};
    /* While it moves, a region may be on two servers for a moment. */
    if (silent)
        region->state = RATE_SILENT;
    else if (taken)
        region->state = RATE_MOVED;
    else if (isnan(counters->rates[MEASURE_READS]))
        region->state = counters->reopened ? RATE_MOVED : state->origin;
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
        load->now->rates[measure][place] =
            region->state == RATE_KNOWN ? counters->rates[measure] : NAN;
    state->reported = tracker->fetched;
}

static void add_server(Tracker *tracker, Load *load, const Server *server)
{
    ServerLoad added = {.instance = load_keep(load, server->instance),
                        .name = load_keep(load, server->name),
                        .web = load_keep(load, server->web),
                        .age = monotonic_ms() - server->made,
                        .silent = is_silent(tracker, server),
                        .health = server->health};
    g_array_append_val(load->servers, added);
    GHashTableIter each;
    gpointer name = NULL;
    gpointer counters = NULL;
    for (g_hash_table_iter_init(&each, server->regions);
         g_hash_table_iter_next(&each, &name, &counters);) {
        int place = topology_find(tracker->topology, name);
        if (place >= 0)
            add_region(tracker, load, (guint)place, counters);
    }
}

/* The place of a read replica's region, or -1. A replica reports under an encoded name of its own,
 * which no list of regions holds. */
static int find_replica(Tracker *tracker, const char *name, const Counters *counters)
{
    const TopologyTable *table = topology_table_named(tracker->topology, counters->table);
    if (!table || counters->replica > MAX_REPLICAS)
        return -1;
    guint *named = &tracker->named_replicas[topology_place(tracker->topology, table->first)->table];
    for (; *named < counters->replica; ++*named) {
        for (guint i = 0; i < table->regions->items->len; i++) {
            const Region *region = regions_at(table->regions, i);
            g_hash_table_insert(
                tracker->replica_places,
                region_name_encode_replica(table->name, region->start, region->id, *named + 1),
                GUINT_TO_POINTER(table->first + i + 1));
        }
    }
    return GPOINTER_TO_INT(g_hash_table_lookup(tracker->replica_places, name)) - 1;
}

/* Adds the reads of a server's replicas to their regions. A replica's writes are only copies. */
static void add_replicas(Tracker *tracker, Load *load, guint server)
{
    GHashTableIter each;
    gpointer name = NULL;
    gpointer value = NULL;
    for (g_hash_table_iter_init(&each, ((Server *)tracker->servers->pdata[server])->regions);
         !load_server(load, server)->silent && g_hash_table_iter_next(&each, &name, &value);) {
        const Counters *counters = value;
        int place = counters->replica ? find_replica(tracker, name, counters) : -1;
        if (place < 0 || load->regions[place].state != RATE_KNOWN)
            continue;
        ReplicaLoad replica = {
            .place = (guint)place, .server = server, .name = load_keep(load, name)};
        for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
            float *rate = &load->now->rates[measure][place];
            replica.rates[measure] = measure == MEASURE_WRITES ? NAN : counters->rates[measure];
            *rate = (float)rate_sum(*rate, replica.rates[measure]);
        }
        g_array_append_val(load->replicas, replica);
    }
}

/* A region that no server reports may be moving, or too new, or on a server that never answered. */
static void explain_absence(const Tracker *tracker, Load *load, guint place, gint64 period)
{
    const RegionState *state = &tracker->states[place];
    RegionLoad *region = &load->regions[place];
    const char *assigned = topology_place(load->topology, place)->region->server;
    /* One that had no server when the watch began is not waited for. */
    gboolean may_come = assigned || tracker->settled;
    if (may_come && state->reported &&
        tracker->fetched - state->reported <= MISSED_REPORTS * period)
        region->state = RATE_MOVED;
    else if (may_come && !state->reported && (state->origin != RATE_FIRST || !tracker->settled) &&
             period)
        region->state = state->origin;
    for (guint i = 0; i < load->servers->len; i++)
        if (load_server(load, i)->silent && g_strcmp0(load_server(load, i)->name, assigned) == 0)
            *region = (RegionLoad){.state = RATE_SILENT, .server = (int)i, .sizes = SIZES_UNKNOWN};
}

static void add_to_history(Tracker *tracker, Sample *sample)
{
    GPtrArray *history = tracker->history;
    g_ptr_array_add(history, sample_ref(sample));
    gsize bytes = 0;
    guint kept = 0;
    for (const Topology *newer = sample->topology; kept < MIN(history->len, HISTORY_SAMPLES);
         kept++) {
        const Topology *topology =
            ((const Sample *)history->pdata[history->len - 1 - kept])->topology;
        bytes += topology->places->len * (MEASURE_COUNT * sizeof(float) +
                                          (topology == newer ? 0 : TOPOLOGY_BYTES_PER_REGION));
        newer = topology;
        if (kept && bytes > HISTORY_BYTES)
            break;
    }
    g_ptr_array_remove_range(history, 0, history->len - kept);
}

/* A rate takes two reports. A region that is new or moving is given time for two more. */
static gboolean has_settled(const Tracker *tracker, const Load *load)
{
    guint needed = 2;
    for (guint i = 0; i < load->topology->places->len; i++)
        if (load->regions[i].state != RATE_KNOWN && load->regions[i].state != RATE_SILENT &&
            topology_place(load->topology, i)->region->name &&
            topology_place(load->topology, i)->region->server)
            needed = 4;
    for (guint i = 0; i < tracker->servers->len; i++) {
        const Server *server = tracker->servers->pdata[i];
        if (server->reports < needed && !is_silent(tracker, server))
            return FALSE;
    }
    return TRUE;
}

Load *tracker_update(Tracker *tracker, const Measurement *measurement)
{
    gboolean changed = !measurement || take_measurement(tracker, measurement);
    g_autoptr(Sample) sample = sample_new(calendar_now(), tracker->topology);
    Load *load = load_new(sample);
    gint64 period = 0;
    for (guint i = 0; i < tracker->servers->len; i++) {
        add_server(tracker, load, tracker->servers->pdata[i]);
        period = MAX(period, ((const Server *)tracker->servers->pdata[i])->period);
    }
    for (guint i = 0; i < tracker->servers->len; i++)
        add_replicas(tracker, load, i);
    for (guint i = 0; i < load->topology->places->len; i++)
        if (load->regions[i].server < 0)
            explain_absence(tracker, load, i, period);
    tracker->settled = tracker->settled || (measurement && has_settled(tracker, load));
    if (changed && tracker->settled) {
        g_autoptr(Sample) gap = measurement ? NULL : sample_new(sample->time, tracker->topology);
        add_to_history(tracker, gap ? gap : sample);
    }
    for (guint i = 0; i < tracker->history->len; i++)
        g_ptr_array_add(load->history, sample_ref(tracker->history->pdata[i]));
    load->taken = monotonic_ms();
    load->clock_offset = tracker->clock_offset;
    load->settled = tracker->settled;
    return load;
}
