#include "offline/night/night.h"

#include "cluster/load/probe_advice.h"
#include "cluster/load/verdict.h"
#include "keys/calls/generator.h"
#include "keys/language/encode.h"
#include "keys/schemes/builtin.h"
#include "offline/demo/memory.h"
#include "offline/recording/writer.h"
#include "offline/saved/saved.h"

#define TARGET "demo:night"
#define TABLE "calls"
#define HOT_PHONE "12099990000"

/* Milliseconds since the night began, at 23:00. */
#define AT(hour, minute, second) (((((hour) + 1L) * 60 + (minute)) * 60 + (second)) * 1000)
#define MORNING AT(6, 0, 0)
#define GAP ((Span){AT(1, 55, 0), AT(2, 1, 0)})
#define STALL ((Span){AT(3, 14, 0), AT(3, 17, 0)})

enum {
    /* Samples are far apart where they would be thinned anyway, so that the demo opens quickly. */
    SHORT_SAMPLE = 3000,
    LONG_SAMPLE = 60000,
    PROBED_KEYS = 600,
};

/* One phone's load. It rises to its peak, and then falls to half of that. */
typedef struct {
    const char *phone; /* NULL for the one that the caller names */
    Measure measure;
    gint64 began, peak_time, ended;
    double peak;
} Burst;

static const Burst BURSTS[] = {
    {"12055501234", MEASURE_READS, AT(0, 40, 0), AT(0, 41, 0), AT(0, 46, 0), 900},
    {NULL, MEASURE_WRITES, AT(3, 9, 54), AT(3, 10, 48), AT(3, 38, 0), 2400},
    {"12077705678", MEASURE_WRITES, AT(4, 50, 0), AT(4, 50, 3), AT(4, 50, 6), 1500},
};
enum {
    MAIN_BURST = 1
};

typedef struct {
    const char *phone;
    gint64 began; /* since the epoch */
    Scheme *scheme;
    Topology *topology;
    guint places[G_N_ELEMENTS(BURSTS)];
    GRand *random;
    GStringChunk *arena;
} Night;

static void night_clear(Night *night)
{
    scheme_unref(night->scheme);
    topology_unref(night->topology);
    g_rand_free(night->random);
    g_string_chunk_free(night->arena);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Night, night_clear)

/* Of the last night that is over on this machine's clock, and in which the clocks did not change.
 */
static gint64 find_beginning(void)
{
    g_autoptr(GTimeZone) zone = calendar_local_zone();
    gint64 now = calendar_now();
    for (Span day = calendar_span_at(zone, now, UNIT_DAY);;
         day = calendar_span_at(zone, day.first - 1, UNIT_DAY)) {
        Span night = {day.first - AT(0, 0, 0), day.first - AT(0, 0, 0) + MORNING};
        if (night.last <= now && !calendar_spans_change(zone, night))
            return night.first;
    }
}

/* The key of the phone's call at this second of the month. */
static Bytes key_of(const Night *night, const char *phone, gint64 second)
{
    PhoneCall call = {.callee = HOT_PHONE, .seconds = 60};
    g_strlcpy(call.caller, phone ? phone : night->phone, sizeof call.caller);
    call.time =
        calendar_span_at(night->scheme->zone, night->began, UNIT_MONTH).first + second * 1000;
    Record record = generator_record(night->scheme, &call);
    Record side = encode_side(night->scheme, &record, TRUE);
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(Cell));
    Row row = {0};
    encode_row(night->scheme, &side, 0, night->arena, cells, &row, NULL);
    return row.key;
}

/* In the sample that ends at `time`. */
static double rate_of(const Burst *burst, gint64 time)
{
    if (time <= burst->began || time > burst->ended)
        return 0;
    gint64 edge = time < burst->peak_time ? burst->began : burst->ended;
    double distance = (double)(time - burst->peak_time) / (double)(edge - burst->peak_time);
    return burst->peak * (1 - distance / 2);
}

static gboolean is_within(Span span, gint64 time)
{
    return time > span.first && time <= span.last;
}

static void add_servers(const Night *night, Load *load, gint64 time)
{
    for (guint i = 0; i < MEMORY_SERVERS; i++) {
        const char *name = topology_place(night->topology, i)->region->server;
        ServerLoad server = {.instance = name, .name = name, .health = HEALTH_UNKNOWN};
        if (is_within(STALL, time) && i == night->places[MAIN_BURST] % MEMORY_SERVERS)
            server.health.queue = g_rand_int_range(night->random, 120, 240);
        g_array_append_val(load->servers, server);
    }
}

static Load *make_load(const Night *night, gint64 time)
{
    g_autoptr(Sample) sample = sample_new(night->began + time, night->topology);
    Load *load = load_new(sample);
    double usual = 1 + 2 * fabs((double)(time - AT(3, 0, 0))) / (double)AT(3, 0, 0);
    for (guint place = 0; place < night->topology->places->len; place++) {
        sample->rates[MEASURE_READS][place] =
            (float)(usual * g_rand_double_range(night->random, 0.3, 0.7));
        sample->rates[MEASURE_WRITES][place] =
            (float)(usual * g_rand_double_range(night->random, 0.7, 1.3));
        sample->rates[MEASURE_FILTERED][place] = 0;
        load->regions[place] =
            (RegionLoad){.server = (int)(place % MEMORY_SERVERS),
                         .sizes = {(900L + place * 37 % 200) * 1000000, 24000000, -1, NAN}};
    }
    for (gsize i = 0; i < G_N_ELEMENTS(BURSTS); i++)
        sample->rates[BURSTS[i].measure][night->places[i]] += (float)rate_of(&BURSTS[i], time);
    add_servers(night, load, time);
    load->source = "the demo's counters";
    load->problem = is_within(GAP, time) ? "the master did not answer" : NULL;
    load->settled = TRUE;
    load_judge(load);
    return load;
}

static ProbeReport *make_probe(const Night *night, const Load *load, const Burst *burst,
                               guint place)
{
    g_autoptr(GArray) keys = g_array_new(FALSE, FALSE, sizeof(TimedKey));
    gboolean writes = burst->measure == MEASURE_WRITES;
    for (gint64 i = 0; i < PROBED_KEYS; i++) {
        TimedKey key = {key_of(night, burst->phone, writes ? i : 0), load->now->time + i};
        g_array_append_val(keys, key);
    }
    ProbeReport *report = probe_report_new();
    report->time = load->now->time;
    report->number = place;
    report->measure = burst->measure;
    report->ranking = hot_keys_make(night->scheme, keys, 0, report->arena);
    probe_report_set(report, REPORT_TABLE, TABLE);
    probe_report_set(report, REPORT_REGION, "%s",
                     topology_place(load->topology, place)->region->name);
    probe_report_set(report, REPORT_EVIDENCE, "%s (%d keys)",
                     writes ? "rows written just before" : "reads in flight", PROBED_KEYS);
    probe_report_set(report, REPORT_LIMITS, "These keys are made up for the demo.");
    advice_give(
        &(Probe){.scheme = night->scheme, .load = load, .place = place, .measure = burst->measure},
        report);
    return report;
}

static gboolean record_load(const Night *night, RecordingWriter *writer, gint64 time,
                            GError **error)
{
    static const Fit fit = {FIT_ALL, .keys = 64, .right = 64};
    g_autoptr(Load) load = make_load(night, time);
    g_autoptr(GPtrArray) incidents = recording_writer_add(writer, load, error);
    for (guint i = 0; incidents && i < incidents->len; i++) {
        Incident *incident = incidents->pdata[i];
        for (gsize b = 0; incident->is_new && incident->table && b < G_N_ELEMENTS(BURSTS); b++) {
            g_autoptr(ProbeReport) report =
                rate_of(&BURSTS[b], time) > 0
                    ? make_probe(night, load, &BURSTS[b], incident->number)
                    : NULL;
            if (report &&
                !recording_writer_add_probe(writer, incident, report, night->scheme, &fit, error))
                return FALSE;
        }
    }
    return incidents != NULL;
}

static gint64 next_time(gint64 time)
{
    for (gsize i = 0; i < G_N_ELEMENTS(BURSTS); i++)
        if (ABS(time - BURSTS[i].peak_time) <= 2L * LONG_SAMPLE || time == GAP.last)
            return time + SHORT_SAMPLE;
    return (time / LONG_SAMPLE + 1) * LONG_SAMPLE;
}

Source *night_open(const char *phone, GError **error)
{
    g_auto(Night) night = {.phone = phone ? phone : HOT_PHONE,
                           .began = find_beginning(),
                           .scheme = builtin_scheme_parse(BUILTIN_SCHEME_DEFAULT, NULL, NULL),
                           .topology = topology_new(),
                           .random = g_rand_new_with_seed(310),
                           .arena = g_string_chunk_new(4096)};
    g_autoptr(GArray) splits = encode_any_splits(night.scheme, night.arena, NULL);
    g_autoptr(Regions) regions = memory_make_regions(TABLE, splits);
    topology_add_table(night.topology, TABLE, regions);
    for (gsize i = 0; i < G_N_ELEMENTS(BURSTS); i++)
        night.places[i] = regions_find(regions, key_of(&night, BURSTS[i].phone, 0));
    RecordingOptions options = {.origin = "demo", .keep = 2 * MORNING, .longest = LONG_SAMPLE};
    g_autoptr(RecordingWriter) writer = recording_writer_open(NULL, &options, error);
    if (!writer)
        return NULL;
    for (gint64 time = SHORT_SAMPLE; time <= MORNING; time = next_time(time))
        if (!record_load(&night, writer, time, error))
            return NULL;
    return saved_open_recording(
        recording_reader_new(recording_writer_finish(g_steal_pointer(&writer))), error);
}

static gboolean takes(const char *target)
{
    return g_str_equal(target, TARGET);
}

static Source *open_target(const char *target G_GNUC_UNUSED,
                           const SourceOptions *options G_GNUC_UNUSED,
                           GCancellable *cancellable G_GNUC_UNUSED, GError **error)
{
    return night_open(NULL, error);
}

static GStrv fixed_targets(void)
{
    return g_strsplit(TARGET, " ", -1);
}

const Backend NIGHT_BACKEND = {.takes = takes, .open = open_target, .fixed_targets = fixed_targets};
