#include "base/error.h"
#include "base/format.h"
#include "base/steps.h"
#include "jobs/core/job.h"
#include "jobs/monitoring/past.h"
#include "jobs/output/heat_text.h"
#include "jobs/output/printer.h"
#include "jobs/probe/past_writes.h"
#include "jobs/reading/key_range.h"
#include "jobs/reading/options.h"
#include "jobs/reading/region_choice.h"
#include "keys/query/clock_time.h"

enum {
    SECOND = 1000,
    MINUTE = 60 * SECOND,
    HOUR = 60 * MINUTE,
    DAY = 24 * HOUR,
    MAX_STEPS = 100000,
    MAX_COUNTS = 5000000, /* steps times regions */
    MAP_WIDTH = 60,
    MAP_BANDS = 20,
};

typedef struct {
    const char *region, *step;
} Options;

static const Option OPTIONS[] = {
    {"region", 0, "N", "read only this region: a number or an encoded name",
     TEXT_IN(Options, region)},
    FULL_SCAN_OPTION("read every region"),
    {"step", 0, "DURATION",
     "count in steps of this length, such as 10m (default: a step that fits the screen)",
     TEXT_IN(Options, step)},
    ZONE_OPTION,
    {0},
};

static const JobColumn COLUMNS[] = {{.name = "time"}, {.name = "region"}, {.name = "rows"}, {0}};

/* How many rows were written in each region and step of time. */
typedef struct {
    const Context *context; /* with its regions */
    GTimeZone *zone;
    Span period;
    Steps times;
    guint steps;
    guint first_region, regions;
    guint32 *counts; /* owned; a region at a time */
} RowCounts;

static void row_counts_clear(RowCounts *counts)
{
    g_free(counts->counts);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RowCounts, row_counts_clear)

/* `region` counts from `first_region`. */
static guint32 row_counts_at(const RowCounts *counts, guint region, guint step)
{
    return counts->counts[(gsize)region * counts->steps + step];
}

static gboolean count_rows(RowCounts *counts, Cursor *cursor, OlderVersions *older, Sink *sink,
                           GError **error)
{
    g_autofree guint64 *last_counted = g_new0(guint64, counts->steps); /* a row, for each step */
    g_autoptr(GString) key = g_string_new(NULL);
    guint64 rows = 0;
    guint step = 0; /* of the last cell, which the next often shares */
    Span step_span = {0, -1};
    GError *failure = NULL;
    for (const Row *row; (row = cursor_next(cursor, &failure));) {
        guint region = regions_find(counts->context->regions, row->key) - counts->first_region;
        rows += !bytes_equal(row->key, bytes_of_string(key)); /* a wide row comes in parts */
        bytes_append(g_string_truncate(key, 0), row->key);
        for (guint i = 0; region < counts->regions && i < row->cell_count; i++) {
            gint64 time = row->cells[i].timestamp;
            if (time < counts->period.first || time > counts->period.last)
                continue;
            if (time < step_span.first || time > step_span.last) {
                step = (guint)steps_index(&counts->times, time);
                step_span = (Span){steps_start(&counts->times, step),
                                   steps_start(&counts->times, step + 1) - 1};
            }
            counts->counts[(gsize)region * counts->steps + step] += last_counted[step] != rows;
            last_counted[step] = rows;
        }
        older_versions_check(older, row);
        sink_progress(sink, (double)region / counts->regions, rows, "rows counted");
    }
    sink_end_progress(sink);
    return call_succeeded(&failure, error);
}

/* A row counts once in each step in which it has a cell. */
static gboolean row_counts_read(RowCounts *counts, Sink *sink, GError **error)
{
    const Context *context = counts->context;
    guint last = counts->first_region + counts->regions - 1;
    Scan scan = {.table = context->table,
                 .start = regions_at(context->regions, counts->first_region)->start,
                 .stop = regions_at(context->regions, last)->end};
    OlderVersions older = {.source = context->source, .cancellable = context->cancellable};
    if (!past_writes_prepare(&scan, &counts->period, &older, error))
        return FALSE;
    Reader reader = context_reader(context, sink);
    reader.options.cautious = !scan.batch;
    g_autoptr(Cursor) cursor = reader_open_by_region(&reader, &scan);
    counts->counts = g_new0(guint32, (gsize)counts->regions * counts->steps);
    if (!count_rows(counts, cursor, &older, sink, error))
        return FALSE;
    if (older.may_be_missed)
        sink_finding(
            sink, FINDING_REJECTED, "versions",
            "the counts may be too low: Thrift1 gives only the newest version of each cell, and "
            "this table may keep more; connect through Thrift2, or with no gateway");
    return TRUE;
}

/* A row for each count above 0, by time and then by region. */
static gboolean row_counts_list(const RowCounts *counts, Sink *sink, GError **error)
{
    sink_begin(sink, &(Heading){.columns = COLUMNS});
    for (guint step = 0; step < counts->steps; step++)
        for (guint region = 0; region < counts->regions; region++) {
            guint32 rows = row_counts_at(counts, region, step);
            const Datum row[] = {datum_number(steps_start(&counts->times, step)),
                                 datum_number(counts->first_region + region), datum_number(rows)};
            if (rows && !sink_row(sink, row, error))
                return FALSE;
        }
    return TRUE;
}

/* A load whose write rates are the counts. The caller owns a reference. */
static Load *as_load(const RowCounts *counts)
{
    g_autoptr(Regions) regions = regions_new();
    for (guint i = 0; i < counts->regions; i++) {
        const Region *region = regions_at(counts->context->regions, counts->first_region + i);
        regions_add(regions, region->start, region->end, BYTES_NONE, BYTES_NONE);
    }
    g_autoptr(Topology) topology = topology_new();
    topology_add_table(topology, counts->context->table, regions);
    g_autoptr(Sample) now = sample_new(counts->period.first, topology);
    Load *load = load_new(now);
    for (guint step = 0; step < counts->steps; step++) {
        Sample *sample = sample_new(steps_start(&counts->times, step), topology);
        for (guint i = 0; i < counts->regions; i++)
            sample->rates[MEASURE_WRITES][i] = (float)row_counts_at(counts, i, step);
        g_ptr_array_add(load->history, sample);
    }
    return load;
}

typedef struct {
    guint32 rows;
    guint region, step;
} Peak;

/* The highest count in `regions` regions from `first` on. */
static Peak find_peak(const RowCounts *counts, guint first, guint regions)
{
    Peak peak = {0};
    for (guint region = first; region < first + regions; region++)
        for (guint step = 0; step < counts->steps; step++)
            if (row_counts_at(counts, region, step) > peak.rows)
                peak = (Peak){row_counts_at(counts, region, step), region, step};
    return peak;
}

/* A heat map, with a row for each band of regions. */
static gboolean row_counts_draw(const RowCounts *counts, Sink *sink, GError **error)
{
    gboolean in_unicode = g_get_charset(NULL);
    g_autoptr(Load) load = as_load(counts);
    g_autoptr(Heat) heat = heat_new(load, &(HeatRequest){.measure = MEASURE_WRITES,
                                                         .bands = MAP_BANDS,
                                                         .columns = MAP_WIDTH,
                                                         .end = counts->steps,
                                                         .kind = HEAT_OF_COUNTS});
    g_autofree char *axis = heat_text_axis(heat, counts->zone);
    const JobColumn columns[] = {
        {.name = "region"}, {.name = "peak"}, {.name = "map", .title = axis}, {0}};
    sink_begin(sink, &(Heading){.columns = columns});
    for (guint i = 0; i < heat->bands->len; i++) {
        const Band *band = heat_band(heat, i);
        guint first = counts->first_region + band->first;
        g_autofree char *line = heat_text_line(heat, i, in_unicode);
        const Datum row[] = {{DATUM_RANGE, .number = first, .last = first + band->count - 1},
                             datum_number(find_peak(counts, band->first, band->count).rows),
                             datum_text(line)};
        if (!sink_row(sink, row, error))
            return FALSE;
    }
    g_autofree char *legend = heat_text_legend(heat, in_unicode);
    g_autofree char *scale = g_strconcat("Rows in one step: ", legend, NULL);
    const char *const lines[] = {
        scale,
        heat->bands->len < counts->regions ? "A line of several regions shows their mean." : NULL,
        heat->samples_per_column > 1 ? "A column shows the highest of several steps." : NULL};
    for (guint i = 0; i < G_N_ELEMENTS(lines); i++)
        if (lines[i] &&
            !sink_row(sink, (Datum[]){datum_text(""), datum_text(""), datum_text(lines[i])}, error))
            return FALSE;
    return TRUE;
}

static gint64 usual_step(gint64 length)
{
    static const int steps[] = {SECOND,     5 * SECOND, 10 * SECOND, 30 * SECOND, MINUTE,
                                2 * MINUTE, 5 * MINUTE, 10 * MINUTE, 30 * MINUTE, HOUR,
                                2 * HOUR,   4 * HOUR,   12 * HOUR};
    gint64 least = (length + MAP_WIDTH - 1) / MAP_WIDTH;
    for (gsize i = 0; i < G_N_ELEMENTS(steps); i++)
        if (steps[i] >= least)
            return steps[i];
    return (least + DAY - 1) / DAY * DAY;
}

static gboolean read_times(RowCounts *counts, const char *typed, const char *step, GError **error)
{
    Span *period = &counts->period;
    if (!past_parse_period(typed, counts->zone, period, error))
        return FALSE;
    gint64 step_length = 0;
    if (step && (!clock_time_duration(step, &step_length) || step_length < SECOND))
        return user_fail(
            error, "--step takes a number with s, m, h or d, of a second or more, not '%s'", step);
    /* The last two hours begin at any moment, so their steps are moved to round times. */
    gint64 duration = 0;
    gboolean is_relative = clock_time_duration(typed, &duration);
    gint64 length = period->last - period->first + 1;
    if (!step)
        step_length = usual_step(is_relative ? length + length / MAP_WIDTH : length);
    counts->times = is_relative ? steps_round(counts->zone, period->first, step_length)
                                : steps_from(counts->zone, period->first, step_length);
    gint64 steps = steps_index(&counts->times, period->last) + 1;
    counts->steps = (guint)MIN(steps, MAX_STEPS);
    return steps <= MAX_STEPS ||
           user_fail(error, "that period has %s steps, and the most is %s; give a longer --step",
                     format_count((double)steps).text, format_count(MAX_STEPS).text);
}

static gboolean choose_regions(RowCounts *counts, Context *context, Sink *sink, GError **error)
{
    const Options *options = OPTIONS_OF(context->request, Options);
    if (!context_need_source(context, error))
        return FALSE;
    if (!context->source->reader)
        return user_fail(error, "history reads the cells of a table, and a saved file holds none; "
                                "`incidents` and `report` show the past of a recording");
    if (!context_need_regions(context, error))
        return FALSE;
    if (options->region) {
        int number = region_choose(context->regions, context->table, options->region, error);
        counts->first_region = (guint)number;
        counts->regions = 1;
        return number >= 0;
    }
    counts->regions = context->regions->items->len;
    if ((guint64)counts->regions * counts->steps > MAX_COUNTS)
        return user_fail(error,
                         "%s regions and %s steps make more than %s counts; give a longer --step, "
                         "or --region N",
                         format_count(counts->regions).text, format_count(counts->steps).text,
                         format_count(MAX_COUNTS).text);
    return key_range_check_cost(context, &(Scan){.table = context->table},
                                "Give --region N, or add --full-scan", sink, error);
}

static void describe_peak(const RowCounts *counts, Peak peak, const char *step, Sink *sink)
{
    g_autofree char *first = past_format_time(
        counts->zone, MAX(steps_start(&counts->times, peak.step), counts->period.first));
    g_autofree char *last = past_format_time(
        counts->zone, MIN(steps_start(&counts->times, peak.step + 1) - 1, counts->period.last));
    guint number = counts->first_region + peak.region;
    const char *zone = OPTIONS_OF(counts->context->request, PastOptions)->zone;
    sink_finding(sink, FINDING_NOTE, "busiest",
                 "by the cells' timestamps (zone %s), the busiest step of %s has %s %s, in region "
                 "%u. To see who wrote them: probe %u --at '%s..%s'%s%s",
                 g_time_zone_get_identifier(counts->zone), step, format_count(peak.rows).text,
                 plural(peak.rows, "row", "rows"), number, number, first, last,
                 zone ? " --zone " : "", zone ? zone : "");
}

static gboolean run(Context *context, Sink *sink, GError **error)
{
    const Options *options = OPTIONS_OF(context->request, Options);
    g_autofree char *typed = g_strjoinv(" ", (char **)request_arguments(context->request));
    g_autoptr(GTimeZone) zone = past_zone(context, error);
    g_auto(RowCounts) counts = {.context = context, .zone = zone};
    if (!zone || !read_times(&counts, typed, options->step, error) ||
        !choose_regions(&counts, context, sink, error) || !row_counts_read(&counts, sink, error))
        return FALSE;

    Peak peak = find_peak(&counts, 0, counts.regions);
    g_autofree char *period = past_format_period(zone, counts.period.first, counts.period.last + 1);
    if (peak.rows) {
        sink_optional_note(sink, NOTE_IF_IN_DOUBT, "written", "these rows were written from %s",
                           period);
        gboolean is_drawn = printer_is_for_people(context->request);
        if (!(is_drawn ? row_counts_draw : row_counts_list)(&counts, sink, error))
            return FALSE;
        describe_peak(&counts, peak,
                      options->step ? options->step : format_duration(counts.times.length).text,
                      sink);
    } else {
        sink_finding(sink, FINDING_NOTE, "no-rows",
                     "no cell has a timestamp from %s, in the zone %s", period,
                     g_time_zone_get_identifier(zone));
    }
    g_autofree char *limits = past_writes_limits(context->source);
    sink_optional_note(sink, NOTE_IF_IN_DOUBT, "limits", "%s", limits);
    return TRUE;
}

const Job HISTORY_JOB = {
    .name = "history",
    .arguments = "PERIOD",
    .group = GROUP_HOT,
    .summary = "show when each region was written to, from its cells' timestamps",
    .details = "It needs no recording. A PERIOD is written as 2019-02, 03:10..03:40, or 2h for the "
               "last two hours.",
    .examples = {{"The writes to every region in one month", "-c demo 2019-02 --full-scan", NULL},
                 {"The writes to one region, day by day", "-c demo 2019-02 --region 176 --step 1d",
                  NULL}},
    .options = OPTIONS,
    .columns = COLUMNS,
    .noun = "line",
    .run = run,
};
