#include "net/metrics/tracker.h"

enum {
    MISSED_REPORTS = 3, /* after which a server is silent, or a region has not merely moved */
    HISTORY_SAMPLES = 600,
    HISTORY_BYTES = 32 << 20,
    LAYOUT_BYTES_PER_REGION = 200,
};

typedef struct {
    float of[MEASURE_COUNT];
} Rates;

/* A region in a server's last report. Counters live in the open region and restart with it. */
typedef struct {
    gint64 counts[MEASURE_COUNT];
    Rates rates;
    Sizes sizes;
    gboolean reopened;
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

/* What outlasts a region's stay on one server. */
typedef struct {
    RateState origin; /* how it came to be */
    gint64 reported;  /* when it last was, on our clock; 0 for never */
    guint64 own_settled, own_at_report;
} Memory;

struct Tracker {
    Tally *tally;
    Layout *layout;
    Memory *memories;   /* one for each place */
    GPtrArray *servers; /* of Server, by name */
    GPtrArray *history; /* of Sample */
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

Tracker *tracker_new(Tally *tally)
{
    Tracker *tracker = g_new(Tracker, 1);
    *tracker = (Tracker){.tally = tally,
                         .layout = layout_new(),
                         .servers = g_ptr_array_new_with_free_func(server_free),
                         .history = g_ptr_array_new_with_free_func((GDestroyNotify)sample_unref)};
    return tracker;
}

void tracker_free(Tracker *tracker)
{
    layout_unref(tracker->layout);
    g_free(tracker->memories);
    g_ptr_array_unref(tracker->servers);
    g_ptr_array_unref(tracker->history);
    g_free(tracker);
}

static RateState origin_of(const Layout *before, const Layout *layout, guint place)
{
    const LayoutTable *table = layout_table_named(before, layout_table_of(layout, place)->name);
    const Region *region = layout_place(layout, place)->region;
    if (!table)
        return RATE_FIRST;
    RegionRange parents = regions_crossed(table->regions, region->start, region->end);
    return parents.first == parents.last ? RATE_SPLIT : RATE_MERGED;
}

void tracker_set_layout(Tracker *tracker, Layout *layout)
{
    g_autoptr(Layout) before = tracker->layout;
    g_autofree Memory *memories = tracker->memories;
    tracker->layout = layout_ref(layout);
    tracker->memories = g_new(Memory, layout->places->len);
    for (guint i = 0; i < layout->places->len; i++) {
        int known = layout_find(before, layout_place(layout, i)->region->name);
        tracker->memories[i] =
            known < 0 ? (Memory){.origin = origin_of(before, layout, i)} : memories[known];
    }
}

/* Takes our own reads out of a rise in the counter. Those that a whole further report has not
 * shown are written off, so that they cannot hide other people's later. */
static gint64 less_own_reads(const Tracker *tracker, Memory *memory, const char *name, gint64 rise)
{
    guint64 own = tally_of(tracker->tally, name);
    guint64 ours = MIN(own - memory->own_settled, (guint64)rise);
    memory->own_settled = MAX(memory->own_settled + ours, memory->own_at_report);
    memory->own_at_report = own;
    return rise - (gint64)ours;
}

static Counters *count(Tracker *tracker, const RegionReport *report, const Counters *before,
                       gint64 elapsed)
{
    int place = layout_find(tracker->layout, report->name);
    Memory *memory = place < 0 ? &(Memory){0} : &tracker->memories[place];
    Counters counters = {
        {report->counts[0], report->counts[1]}, {{NAN, NAN}}, report->sizes, memory->reported != 0};
    gint64 reads = before ? report->counts[MEASURE_READS] - before->counts[MEASURE_READS] : -1;
    gint64 writes = before ? report->counts[MEASURE_WRITES] - before->counts[MEASURE_WRITES] : -1;
    gboolean comparable = reads >= 0 && writes >= 0 && elapsed > 0;
    reads = less_own_reads(tracker, memory, report->name, comparable ? reads : 0);
    if (comparable)
        counters.rates =
            (Rates){{(float)reads * 1000 / (float)elapsed, (float)writes * 1000 / (float)elapsed}};
    return g_memdup2(&counters, sizeof counters);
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
                            count(tracker, region, g_hash_table_lookup(before, region->name),
                                  report->time - server->time));
    }
    /* A report that was not there at the last fetch is younger than that, whatever the clocks say.
     */
    server->made = MAX(fetched - report->age, server->reports ? tracker->fetched : G_MININT64);
    server->time = report->time;
    server->reports++;
    return TRUE;
}

static int compare_servers(gconstpointer a, gconstpointer b)
{
    return g_strcmp0((*(Server *const *)a)->instance, (*(Server *const *)b)->instance);
}

static Server *claim_server(GPtrArray *known, const ServerReport *report, gint64 now)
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

static gboolean take_reading(Tracker *tracker, const Reading *reading)
{
    g_autoptr(GPtrArray) known = tracker->servers;
    gboolean news = FALSE;
    tracker->servers = g_ptr_array_new_with_free_func(server_free);
    for (guint i = 0; i < reading->servers->len; i++) {
        const ServerReport *report = &g_array_index(reading->servers, ServerReport, i);
        Server *server = claim_server(known, report, reading->fetched);
        news |= take_report(tracker, server, report, reading->fetched);
        g_ptr_array_add(tracker->servers, server);
    }
    g_ptr_array_sort(tracker->servers, compare_servers);
    tracker->fetched = reading->fetched;
    if (reading->date)
        tracker->clock_offset =
            reading->date - (g_get_real_time() / 1000 - (reading_now() - reading->fetched));
    for (guint i = 0; i < tracker->servers->len; i++)
        news |= is_silent(tracker, tracker->servers->pdata[i]);
    return news;
}

static void add_region(Tracker *tracker, Load *load, guint place, const Counters *counters)
{
    int index = (int)load->servers->len - 1;
    gboolean silent = load_server(load, (guint)index)->silent;
    RegionLoad *region = &load->regions[place];
    Memory *memory = &tracker->memories[place];
    gboolean taken = region->server >= 0 && region->state != RATE_SILENT;
    if (taken && silent)
        return;
    *region = (RegionLoad){.server = index, .sizes = counters->sizes};
    /* On its way, a region may be on two servers for a moment. */
    if (silent || taken)
        region->state = silent ? RATE_SILENT : RATE_MOVED;
    else if (isnan(counters->rates.of[MEASURE_READS]))
        region->state = counters->reopened ? RATE_MOVED : memory->origin;
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
        load->now->rates[measure][place] =
            region->state == RATE_KNOWN ? counters->rates.of[measure] : NAN;
    memory->reported = tracker->fetched;
}

static void add_server(Tracker *tracker, Load *load, const Server *server)
{
    ServerLoad added = {.instance = load_keep(load, server->instance),
                        .name = load_keep(load, server->name),
                        .web = load_keep(load, server->web),
                        .age = reading_now() - server->made,
                        .silent = is_silent(tracker, server),
                        .health = server->health};
    g_array_append_val(load->servers, added);
    GHashTableIter each;
    gpointer name = NULL;
    gpointer counters = NULL;
    for (g_hash_table_iter_init(&each, server->regions);
         g_hash_table_iter_next(&each, &name, &counters);) {
        int place = layout_find(tracker->layout, name);
        if (place >= 0)
            add_region(tracker, load, (guint)place, counters);
    }
}

/* A region that no server reports may be between two, or too new, or on one that never answered. */
static void explain_absence(const Tracker *tracker, Load *load, guint place, gint64 period)
{
    const Memory *memory = &tracker->memories[place];
    RegionLoad *region = &load->regions[place];
    if (memory->reported && tracker->fetched - memory->reported <= MISSED_REPORTS * period)
        region->state = RATE_MOVED;
    else if (!memory->reported && (memory->origin != RATE_FIRST || !tracker->settled) && period)
        region->state = memory->origin;
    for (guint i = 0; i < load->servers->len; i++)
        if (load_server(load, i)->silent &&
            g_strcmp0(load_server(load, i)->name,
                      layout_place(load->layout, place)->region->server) == 0)
            *region = (RegionLoad){.state = RATE_SILENT, .server = (int)i, .sizes = SIZES_UNKNOWN};
}

static void remember(Tracker *tracker, Sample *sample)
{
    GPtrArray *history = tracker->history;
    g_ptr_array_add(history, sample_ref(sample));
    gsize bytes = 0;
    guint kept = 0;
    for (const Layout *newer = sample->layout; kept < MIN(history->len, HISTORY_SAMPLES); kept++) {
        const Layout *layout = ((const Sample *)history->pdata[history->len - 1 - kept])->layout;
        bytes +=
            layout->places->len * (sizeof(Rates) + (layout == newer ? 0 : LAYOUT_BYTES_PER_REGION));
        newer = layout;
        if (kept && bytes > HISTORY_BYTES)
            break;
    }
    g_ptr_array_remove_range(history, 0, history->len - kept);
}

/* A rate takes two reports. A region that is new or on the move is given time for two more. */
static gboolean has_settled(const Tracker *tracker, const Load *load)
{
    guint needed = 2;
    for (guint i = 0; i < load->layout->places->len; i++)
        if (load->regions[i].state != RATE_KNOWN && load->regions[i].state != RATE_SILENT &&
            layout_place(load->layout, i)->region->name)
            needed = 4;
    for (guint i = 0; i < tracker->servers->len; i++) {
        const Server *server = tracker->servers->pdata[i];
        if (server->reports < needed && !is_silent(tracker, server))
            return FALSE;
    }
    return TRUE;
}

Load *tracker_update(Tracker *tracker, const Reading *reading)
{
    gboolean news = !reading || take_reading(tracker, reading);
    g_autoptr(Sample) sample = sample_new(g_get_real_time() / 1000, tracker->layout);
    Load *load = load_new(sample);
    gint64 period = 0;
    for (guint i = 0; i < tracker->servers->len; i++) {
        add_server(tracker, load, tracker->servers->pdata[i]);
        period = MAX(period, ((const Server *)tracker->servers->pdata[i])->period);
    }
    for (guint i = 0; i < load->layout->places->len; i++)
        if (load->regions[i].server < 0)
            explain_absence(tracker, load, i, period);
    tracker->settled = tracker->settled || (reading && has_settled(tracker, load));
    if (news && tracker->settled) {
        g_autoptr(Sample) gap = reading ? NULL : sample_new(sample->time, tracker->layout);
        remember(tracker, gap ? gap : sample);
    }
    for (guint i = 0; i < tracker->history->len; i++)
        g_ptr_array_add(load->history, sample_ref(tracker->history->pdata[i]));
    load->taken = reading_now();
    load->clock_offset = tracker->clock_offset;
    load->settled = tracker->settled;
    return load;
}
