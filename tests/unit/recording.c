/* Writes made-up loads to a recording in memory, and checks what is read back. */
#include "cluster/load/verdict.h"
#include "offline/recording/number_list.h"
#include "offline/recording/reader.h"
#include "offline/recording/samples.h"
#include "offline/recording/writer.h"

#define START 1800000000000 /* a whole hour */

enum {
    SECOND = 1000,
    USUAL = 10, /* writes a second */
};

typedef struct {
    RecordingWriter *writer;
    RecordingReader *reader;
    Topology *topology;
    gint64 time;
    gint64 monotonic; /* 0 unless a test starts it */
    gint64 clock_offset;
    double reads; /* of the second region; 0 for unknown */
    const char *problem;
    gboolean silent;
} Fixture;

static void fixture_clear(Fixture *fixture)
{
    recording_reader_free(fixture->reader);
    topology_unref(fixture->topology);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Fixture, fixture_clear)

/* Each letter is a split key. A region is named after its two ends. */
static void set_regions(Fixture *fixture, const char *splits, const char *server)
{
    g_autoptr(Regions) regions = regions_new();
    Bytes start = bytes_of("");
    for (const char *split = splits;; split++) {
        Bytes end = bytes_head(bytes_of(split), 1);
        g_autofree char *name = g_strdup_printf("%.1s-%.1s", start.data, end.data);
        regions_add(regions, start, end, bytes_of(server), bytes_of(name));
        start = end;
        if (!*split)
            break;
    }
    g_clear_pointer(&fixture->topology, topology_unref);
    fixture->topology = topology_new();
    topology_add_table(fixture->topology, "t", regions);
}

static Fixture begin(gint64 keep)
{
    RecordingOptions options = {.origin = "test", .keep = keep, .longest = HOUR_MS};
    Fixture fixture = {recording_writer_open(NULL, &options, NULL), .time = START};
    set_regions(&fixture, "cegik", "rs1");
    return fixture;
}

/* One sample of this length, in which the second region has `rate`. */
static void add(Fixture *fixture, gint64 length, double rate)
{
    g_autoptr(Sample) sample = sample_new(fixture->time += length, fixture->topology);
    g_autoptr(Load) load = load_new(sample);
    ServerLoad server = {.name = topology_place(fixture->topology, 0)->region->server,
                         .silent = fixture->silent,
                         .age = 10L * SECOND,
                         .health = HEALTH_UNKNOWN};
    g_array_append_val(load->servers, server);
    for (guint place = 0; place < fixture->topology->places->len; place++) {
        load->regions[place].server = 0;
        load->regions[place].state = fixture->silent ? RATE_SILENT : RATE_KNOWN;
        if (!fixture->silent)
            sample->rates[MEASURE_WRITES][place] = (float)(place == 1 ? rate : USUAL);
    }
    if (fixture->reads > 0)
        for (guint place = 0; place < fixture->topology->places->len; place++)
            sample->rates[MEASURE_READS][place] = (float)(place == 1 ? fixture->reads : 0);
    fixture->monotonic += fixture->monotonic ? length : 0;
    load->taken = fixture->monotonic;
    load->clock_offset = fixture->clock_offset;
    load->settled = TRUE;
    load->problem = fixture->problem;
    load_judge(load);
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) incidents = recording_writer_add(fixture->writer, load, &error);
    g_assert_no_error(error);
    g_assert_nonnull(incidents);
}

static void add_many(Fixture *fixture, guint count, gint64 length, double rate)
{
    while (count--)
        add(fixture, length, rate);
}

static void finish(Fixture *fixture)
{
    fixture->reader = recording_reader_new(recording_writer_finish(fixture->writer));
}

static PastMoment *replay(const Fixture *fixture, gint64 time, gint64 step)
{
    g_autoptr(GError) error = NULL;
    PastMoment *past = recording_reader_replay(
        fixture->reader, &(PastRequest){NULL, time, step, 50, 50, NULL}, &error);
    g_assert_no_error(error);
    return past;
}

static Timeline *timeline_of(const Fixture *fixture)
{
    return recording_reader_timeline(fixture->reader, NULL, PAST_ALL, NULL);
}

static double writes(const Sample *sample, guint place)
{
    return sample->rates[MEASURE_WRITES][place];
}

static double highest(const Load *load)
{
    double peak = NAN;
    for (guint i = 0; i < load->history->len; i++)
        for (guint place = 0; place < load->topology->places->len; place++)
            peak = fmax(peak, writes(load->history->pdata[i], place));
    return peak;
}

static void test_lists_read_back(void)
{
    static const double numbers[] = {0, 0.004, 0.333, 0.999, 7.25, 99.96, 1234.5, NAN, -1, 5e14};
    g_autoptr(GArray) list = number_list_new();
    g_array_append_vals(list, numbers, G_N_ELEMENTS(numbers));
    g_autofree char *text = number_list_format(list);
    g_assert_cmpstr(text, ==, "[0,0,0.33,1,7.3,100,1235,null,null,500000000000000]");
    g_assert_true(number_list_parse(text, list));
    g_assert_cmpfloat(number_list_at(list, 2), ==, 0.33);
    g_assert_true(isnan(number_list_at(list, 7)) && isnan(number_list_at(list, 10)));
    for (gsize length = strlen(text); length-- > 0;) {
        text[length] = '\0';
        g_assert_false(number_list_parse(text, list));
    }
    g_assert_false(number_list_parse("[1,,,,,,2]", list));
    g_assert_false(number_list_parse("[99999999999999999999]", list));
}

/* The rates are too low for an incident, near which the samples would stay. */
static void test_thinning_keeps_mean_and_peak(void)
{
    static const struct {
        gint64 age, step;
    } cases[] = {
        {2L * HOUR_MS, MINUTE_MS}, {2L * DAY_MS, 10L * MINUTE_MS}, {15L * DAY_MS, HOUR_MS}};
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Fixture) fixture = begin(30L * DAY_MS);
        g_autoptr(GRand) random = g_rand_new_with_seed(1);
        double rows = 0;
        double peak = 0;
        gint64 step = cases[i].step;
        add(&fixture, 0, 0);
        while (fixture.time < START + step) {
            gint64 length = g_rand_int_range(random, 1, (gint32)(step / 20));
            length = MIN(length, START + step - fixture.time);
            double rate = g_rand_int_range(random, 0, 99);
            add(&fixture, length, rate);
            rows += rate * (double)length;
            peak = fmax(peak, rate);
        }
        add_many(&fixture, (guint)(cases[i].age / HOUR_MS), HOUR_MS, USUAL);
        finish(&fixture);
        g_autoptr(PastMoment) past = replay(&fixture, START + step / 2, 0);
        g_assert_true(past->is_thinned);
        g_assert_cmpint(past->began, ==, START);
        g_assert_cmpint(past->ended, ==, START + step);
        g_assert_cmpfloat_with_epsilon(writes(past->load->now, 1), rows / (double)step, 0.1);
        g_assert_cmpfloat(writes(past->peaks, 1), ==, peak);
        g_assert_true(isnan(load_rate(past->load, 1, MEASURE_READS)));
        g_autoptr(PastMoment) zoomed = replay(&fixture, START + step / 2, 3L * SECOND);
        g_assert_cmpint(zoomed->step, ==, step);
    }
}

static void test_a_peak_shows_at_every_step(void)
{
    static const gint64 steps[] = {3000, 15000, MINUTE_MS, 600000, HOUR_MS, 6L * HOUR_MS, DAY_MS};
    for (guint hours = 0; hours <= 50; hours += 25) {
        g_auto(Fixture) fixture = begin(14L * DAY_MS);
        add_many(&fixture, 50, 2999, USUAL);
        add(&fixture, 2999, 5000);
        gint64 peak_time = fixture.time - 1;
        add_many(&fixture, 5, 2999, USUAL);
        add_many(&fixture, hours * 2, HOUR_MS / 2, USUAL);
        finish(&fixture);
        for (gsize i = 0; i < G_N_ELEMENTS(steps); i++) {
            g_autoptr(PastMoment) past = replay(&fixture, peak_time, steps[i]);
            g_assert_cmpint(past->step, ==, steps[i]);
            g_assert_cmpfloat(writes(past->load->now, 1), ==, 5000);
            g_assert_cmpint(past->load->verdict.kind, ==, VERDICT_HOT_REGION);
            g_autoptr(PastMoment) earlier = replay(&fixture, peak_time - 30L * SECOND, steps[i]);
            g_assert_cmpfloat(highest(earlier->with_later), ==, 5000);
        }
    }
}

static void test_a_flicker_is_one_incident(void)
{
    g_auto(Fixture) fixture = begin(DAY_MS);
    add(&fixture, 0, USUAL);
    for (guint i = 0; i < 5; i++) {
        add(&fixture, 3L * SECOND, 101 + i);
        add_many(&fixture, 10, 3L * SECOND, i % 2 ? USUAL : 99);
    }
    add_many(&fixture, 60, 3L * SECOND, 95);
    add(&fixture, 3L * SECOND, 100);
    gint64 ended = fixture.time;
    add_many(&fixture, 21, 3L * SECOND, USUAL);
    add(&fixture, 3L * SECOND, 300);
    fixture.silent = TRUE;
    add_many(&fixture, 2, 3L * SECOND, 0);
    finish(&fixture);

    g_autoptr(Timeline) timeline = timeline_of(&fixture);
    g_assert_cmpuint(timeline->incidents->len, ==, 3);
    const Incident *first = timeline->incidents->pdata[0];
    g_assert_cmpint(first->began, ==, START);
    g_assert_cmpint(first->ended, ==, ended);
    g_assert_cmpfloat(first->peak, ==, 105);
    g_assert_cmpfloat(incidents_worst(timeline->incidents)->peak, ==, 300);
    g_autoptr(PastMoment) last = replay(&fixture, PAST_LATEST, 0);
    g_assert_cmpint(last->load->verdict.kind, ==, VERDICT_SILENT);
    g_assert_cmpint(last->load->regions[1].state, ==, RATE_SILENT);
}

static void test_the_worst_incident_is_weighed_by_its_measure(void)
{
    static const double peaks[MEASURE_COUNT] = {
        [MEASURE_READS] = 2000, [MEASURE_WRITES] = 1000, [MEASURE_FILTERED] = 10000};
    g_autoptr(GPtrArray) incidents = incidents_new();
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
        Incident *incident = incident_new(INCIDENT_HOT_REGION);
        incident->measure = measure;
        incident->peak = peaks[measure];
        g_ptr_array_add(incidents, incident);
    }
    g_assert_cmpint(incidents_worst(incidents)->measure, ==, MEASURE_WRITES);
    ((Incident *)incidents->pdata[MEASURE_FILTERED])->peak = 375000;
    g_assert_cmpint(incidents_worst(incidents)->measure, ==, MEASURE_FILTERED);
}

static void test_a_gap_stays_a_gap(void)
{
    for (guint hours = 0; hours <= 50; hours += 25) {
        g_auto(Fixture) fixture = begin(14L * DAY_MS);
        add_many(&fixture, 10, 3L * SECOND, 40);
        fixture.problem = "down";
        add_many(&fixture, 100, 3L * SECOND, 0);
        fixture.problem = NULL;
        add_many(&fixture, 90, 3L * SECOND, 40);
        add_many(&fixture, hours * 2, HOUR_MS / 2, 40);
        finish(&fixture);
        g_autoptr(Timeline) timeline = timeline_of(&fixture);
        g_assert_cmpuint(timeline->gaps->len, ==, 1);
        g_assert_cmpint(g_array_index(timeline->gaps, Gap, 0).ended, ==, START + 330L * SECOND);
        g_autoptr(PastMoment) inside = replay(&fixture, START + 200L * SECOND, 0);
        g_assert_cmpstr(inside->load->problem, ==, "down");
        g_assert_true(isnan(writes(inside->load->now, 1)));
        g_autoptr(PastMoment) after = replay(&fixture, START + 340L * SECOND, 0);
        g_assert_cmpfloat(writes(after->load->now, 1), ==, 40);
    }
}

static void test_regions_are_followed(void)
{
    g_auto(Fixture) fixture = begin(DAY_MS);
    add_many(&fixture, 10, 3L * SECOND, 800);
    set_regions(&fixture, "cdegik", "rs1");
    add_many(&fixture, 10, 3L * SECOND, USUAL);
    set_regions(&fixture, "cdegik", "rs2");
    add_many(&fixture, 6, HOUR_MS / 2, USUAL);
    /* The merged region takes the slot of the one that was split. */
    set_regions(&fixture, "cgik", "rs2");
    add_many(&fixture, 10, 3L * SECOND, 70);
    finish(&fixture);

    g_autoptr(PastMoment) before = replay(&fixture, START + 10L * SECOND, 0);
    g_assert_cmpuint(before->load->topology->places->len, ==, 6);
    g_assert_cmpfloat(writes(before->load->now, 1), ==, 800);
    g_autoptr(PastMoment) split = replay(&fixture, START + 40L * SECOND, MINUTE_MS);
    g_assert_cmpstr(topology_place(split->load->topology, 2)->region->name, ==, "d-e");
    g_assert_cmpstr(load_server_name(split->load, 2), ==, "rs1");
    g_assert_cmpfloat(writes(split->load->now, 1) + writes(split->load->now, 2), ==, 800);
    g_autoptr(PastMoment) merged = replay(&fixture, PAST_LATEST, HOUR_MS);
    g_assert_cmpstr(topology_place(merged->load->topology, 1)->region->name, ==, "c-g");
    g_assert_cmpstr(load_server_name(merged->load, 1), ==, "rs2");
    g_assert_cmpfloat(writes(merged->load->now, 1), ==, 70);
    g_assert_cmpfloat(writes(merged->load->history->pdata[1], 1), ==, 3 * USUAL);
}

static void test_what_is_older_than_keep_goes(void)
{
    g_auto(Fixture) fixture = begin(2L * HOUR_MS);
    add_many(&fixture, 3, 3L * SECOND, 800);
    set_regions(&fixture, "cdegik", "rs2");
    add_many(&fixture, 300, MINUTE_MS, USUAL);
    finish(&fixture);
    g_autoptr(Timeline) timeline = timeline_of(&fixture);
    g_assert_cmpuint(timeline->incidents->len, ==, 0);
    g_assert_cmpint(ABS(fixture.time - timeline->began - 2L * HOUR_MS), <=, 11L * MINUTE_MS);
    g_autoptr(PastMoment) first = replay(&fixture, 0, 0);
    g_assert_cmpuint(first->load->topology->places->len, ==, 7);
    g_assert_cmpfloat(writes(first->load->now, 1), ==, USUAL);
}

/* Ten minutes with an incident, a jump of the machine's clock that lasts for some samples, and ten
 * minutes after it has been corrected. */
static void check_clock_jump(gint64 jump, guint samples)
{
    g_auto(Fixture) fixture = begin(DAY_MS);
    fixture.monotonic = 1;
    add_many(&fixture, 3, 3L * SECOND, 800);
    add_many(&fixture, 200, 3L * SECOND, USUAL);
    fixture.time += jump;
    add_many(&fixture, samples, 3L * SECOND, 2 * USUAL);
    gint64 in_jump = fixture.time - jump - 30L * SECOND * (samples > 20) - SECOND;
    fixture.time -= jump;
    add_many(&fixture, 200, 3L * SECOND, USUAL);
    finish(&fixture);

    g_autoptr(Timeline) timeline = timeline_of(&fixture);
    g_assert_cmpuint(timeline->incidents->len, ==, 1);
    g_assert_cmpint(timeline->began, ==, START);
    g_assert_cmpint(timeline->ended, ==, fixture.time);
    g_autoptr(PastMoment) first = replay(&fixture, START, 0);
    g_assert_false(first->is_thinned);
    g_autoptr(PastMoment) during = replay(&fixture, in_jump, 0);
    g_assert_cmpfloat(writes(during->load->now, 1), ==, 2 * USUAL);
}

static void test_a_jump_of_the_clock_loses_nothing(void)
{
    static const gint64 jumps[] = {365L * DAY_MS, -365L * DAY_MS, 8L * HOUR_MS, -5L * MINUTE_MS};
    for (gsize i = 0; i < G_N_ELEMENTS(jumps); i++) {
        check_clock_jump(jumps[i], 2);
        check_clock_jump(jumps[i], 100);
    }
}

static void test_a_clock_that_stays_changed_is_followed(void)
{
    static const gint64 jumps[] = {30L * DAY_MS, -MINUTE_MS};
    for (gsize i = 0; i < G_N_ELEMENTS(jumps); i++) {
        g_auto(Fixture) fixture = begin(DAY_MS);
        fixture.monotonic = 1;
        add_many(&fixture, 10, 3L * SECOND, USUAL);
        fixture.time += jumps[i];
        add_many(&fixture, 300, 3L * SECOND, USUAL);
        finish(&fixture);
        g_autoptr(Timeline) timeline = timeline_of(&fixture);
        g_assert_cmpint(timeline->began, ==, START);
        g_assert_cmpint(timeline->ended, ==, fixture.time);
        g_assert_cmpuint(timeline->gaps->len, ==, jumps[i] > 0);
    }
}

static void test_the_clusters_clock_shows_that_the_first_one_was_wrong(void)
{
    g_auto(Fixture) fixture = begin(DAY_MS);
    fixture.monotonic = 1;
    fixture.time += 365L * DAY_MS;
    fixture.clock_offset = -365L * DAY_MS;
    add_many(&fixture, 10, 3L * SECOND, USUAL);
    fixture.time -= 365L * DAY_MS;
    fixture.clock_offset = 300;
    add_many(&fixture, 20, 3L * SECOND, USUAL);
    finish(&fixture);
    g_autoptr(Timeline) timeline = timeline_of(&fixture);
    g_assert_cmpint(timeline->began, ==, START);
    g_assert_cmpint(timeline->ended, ==, fixture.time);
}

/* The incidents of a region with this rate of writes, whose reads are hot for some samples. */
static guint count_incidents(double rate, guint samples_with_reads)
{
    g_auto(Fixture) fixture = begin(DAY_MS);
    for (int burst = 0; burst < 3; burst++) {
        fixture.reads = 3000;
        add_many(&fixture, samples_with_reads, 3L * SECOND, rate);
        fixture.reads = 0;
        add_many(&fixture, 2, 3L * SECOND, rate);
    }
    finish(&fixture);
    g_autoptr(Timeline) timeline = timeline_of(&fixture);
    for (guint i = 0; i < timeline->incidents->len; i++)
        g_assert_cmpint(((Incident *)timeline->incidents->pdata[i])->began, ==, START);
    return timeline->incidents->len;
}

static void test_a_probe_of_hot_writes_is_no_incident(void)
{
    g_assert_cmpuint(count_incidents(800, 4), ==, 1);
    g_assert_cmpuint(count_incidents(800, 8), ==, 2);
    g_assert_cmpuint(count_incidents(USUAL, 1), ==, 1);
}

static void test_columns_of_a_day_begin_at_midnight(void)
{
    g_autoptr(GTimeZone) zone = calendar_zone_parse("America/New_York", NULL);
    g_auto(Fixture) fixture = begin(14L * DAY_MS);
    fixture.time = 1761883200000; /* 2025-10-31 00:00 there; summer time ends on 11-02 */
    add_many(&fixture, 4 * 48, HOUR_MS / 2, USUAL);
    finish(&fixture);
    PastRequest request = {NULL, fixture.time - 36L * HOUR_MS, DAY_MS, 9, 9, zone};
    g_autoptr(PastMoment) past = recording_reader_replay(fixture.reader, &request, NULL);
    g_assert_cmpint(past->ended - past->began, ==, 25L * HOUR_MS);
    const GPtrArray *days = past->with_later->history;
    g_assert_cmpuint(days->len, ==, 4);
    for (guint i = 0; i < days->len; i++)
        g_assert_cmpint(calendar_wall(zone, ((Sample *)days->pdata[i])->time) % DAY_MS, ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/recording/lists", test_lists_read_back);
    g_test_add_func("/recording/thinning", test_thinning_keeps_mean_and_peak);
    g_test_add_func("/recording/peaks", test_a_peak_shows_at_every_step);
    g_test_add_func("/recording/flicker", test_a_flicker_is_one_incident);
    g_test_add_func("/recording/worst", test_the_worst_incident_is_weighed_by_its_measure);
    g_test_add_func("/recording/gaps", test_a_gap_stays_a_gap);
    g_test_add_func("/recording/regions", test_regions_are_followed);
    g_test_add_func("/recording/keep", test_what_is_older_than_keep_goes);
    g_test_add_func("/recording/clock-jump", test_a_jump_of_the_clock_loses_nothing);
    g_test_add_func("/recording/clock-change", test_a_clock_that_stays_changed_is_followed);
    g_test_add_func("/recording/cluster-clock",
                    test_the_clusters_clock_shows_that_the_first_one_was_wrong);
    g_test_add_func("/recording/probed", test_a_probe_of_hot_writes_is_no_incident);
    g_test_add_func("/recording/days", test_columns_of_a_day_begin_at_midnight);
    return g_test_run();
}
