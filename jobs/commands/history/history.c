#include "base/error.h"
#include "base/format.h"
#include "jobs/commands/history/row_counts.h"
#include "jobs/core/job.h"
#include "jobs/monitoring/past.h"
#include "jobs/output/printer.h"
#include "jobs/probe/past_writes.h"
#include "jobs/reading/key_range.h"
#include "jobs/reading/region_choice.h"
#include "keys/query/clock_time.h"

enum {
    SECOND = 1000,
    MINUTE = 60 * SECOND,
    HOUR = 60 * MINUTE,
    DAY = 24 * HOUR,
    MAX_STEPS = 100000,
    MAX_COUNTS = 5000000, /* steps times regions */
};

typedef struct {
    const char *region, *step;
} Options;

static const Option OPTIONS[] = {
    {"region", 0, "N", "read only this region: a number or an encoded name",
     TEXT_IN(Options, region)},
    FULL_SCAN_OPTION("read every region"),
    {"step", 0, "DURATION", "count for each such time, as in 10m (one that fits the screen)",
     TEXT_IN(Options, step)},
    ZONE_OPTION,
    {0},
};

static gint64 usual_step(gint64 length)
{
    static const int steps[] = {SECOND,     5 * SECOND, 10 * SECOND, 30 * SECOND, MINUTE,
                                2 * MINUTE, 5 * MINUTE, 10 * MINUTE, 30 * MINUTE, HOUR,
                                2 * HOUR,   4 * HOUR,   12 * HOUR};
    gint64 least = (length + ROW_COUNTS_MAP_WIDTH - 1) / ROW_COUNTS_MAP_WIDTH;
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
        step_length = usual_step(is_relative ? length + length / ROW_COUNTS_MAP_WIDTH : length);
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
    const Options *options = context->request->own;
    if (!context_need_source(context, error))
        return FALSE;
    if (!source_can(context->source, SOURCE_HAS_ROWS))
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

typedef struct {
    guint32 rows;
    guint region, step;
} Peak;

static Peak find_peak(const RowCounts *counts)
{
    Peak peak = {0};
    for (guint region = 0; region < counts->regions; region++)
        for (guint step = 0; step < counts->steps; step++)
            if (row_counts_at(counts, region, step) > peak.rows)
                peak = (Peak){row_counts_at(counts, region, step), region, step};
    return peak;
}

static void describe_peak(const RowCounts *counts, Peak peak, Sink *sink)
{
    g_autofree char *first = past_format_time(
        counts->zone, MAX(row_counts_time(counts, peak.step), counts->period.first));
    g_autofree char *last = past_format_time(
        counts->zone, MIN(row_counts_time(counts, peak.step + 1) - 1, counts->period.last));
    guint number = counts->first_region + peak.region;
    const char *zone = counts->context->request->shared.zone;
    sink_finding(sink, FINDING_NOTE, "busiest",
                 "the busiest step has %s %s, in region %u. To see who wrote them: "
                 "probe %u --at '%s..%s'%s%s",
                 format_count(peak.rows).text, plural(peak.rows, "row", "rows"), number, number,
                 first, last, zone ? " --zone " : "", zone ? zone : "");
}

static gboolean run(Context *context, Sink *sink, GError **error)
{
    const Options *options = context->request->own;
    g_autofree char *typed = g_strjoinv(" ", (char **)request_arguments(context->request));
    g_autoptr(GTimeZone) zone = past_zone(context, error);
    g_auto(RowCounts) counts = {.context = context, .zone = zone};
    if (!zone || !read_times(&counts, typed, options->step, error) ||
        !choose_regions(&counts, context, sink, error) || !row_counts_read(&counts, sink, error))
        return FALSE;

    Peak peak = find_peak(&counts);
    g_autofree char *period = past_format_period(zone, counts.period.first, counts.period.last + 1);
    if (peak.rows) {
        sink_finding(sink, FINDING_NOTE, "written",
                     "rows written from %s, in steps of %s, in the zone %s", period,
                     options->step ? options->step : format_duration(counts.times.length).text,
                     g_time_zone_get_identifier(zone));
        gboolean is_drawn = printer_is_for_people(context->request);
        if (!(is_drawn ? row_counts_draw : row_counts_list)(&counts, sink, error))
            return FALSE;
        describe_peak(&counts, peak, sink);
    } else {
        sink_finding(sink, FINDING_NOTE, "no-rows",
                     "no cell has a timestamp from %s, in the zone %s", period,
                     g_time_zone_get_identifier(zone));
    }
    g_autofree char *limits = past_writes_limits(context->source);
    sink_finding(sink, FINDING_NOTE, "limits", "limits: %s", limits);
    return TRUE;
}

const Job HISTORY_JOB = {
    .name = "history",
    .arguments = "PERIOD",
    .summary = "rows written in each region over time, from the cells' timestamps",
    .example = "-c demo 2019-02 --full-scan",
    .options = OPTIONS,
    .options_size = sizeof(Options),
    .columns = ROW_COUNTS_COLUMNS,
    .noun = "line",
    .run = run,
};
