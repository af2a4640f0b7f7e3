#include "jobs/copying/progress.h"

#include <math.h>

#include "base/error.h"
#include "base/format.h"
#include "jobs/core/job.h"
#include "jobs/schemes/table_sample.h"

enum {
    LEAST_MARKS = 20, /* with fewer, the regions tell more */
};

typedef struct {
    Bytes key;
    double rows_before;
} Mark;

static void find_marks(Progress *progress, const GArray *ranges)
{
    const WeightedKeys *sample = progress->sample;
    guint next = 0;
    for (guint i = 0; i < sample->keys->len; i++) {
        Bytes key = g_array_index(sample->keys, TimedKey, i).key;
        while (next < ranges->len &&
               !bytes_before_stop(key, g_array_index(ranges, SampleRange, next).high))
            next++;
        if (next == ranges->len ||
            bytes_compare(key, g_array_index(ranges, SampleRange, next).low) < 0)
            continue;
        g_array_append_vals(progress->marks, &(Mark){key, progress->rows}, 1);
        progress->rows += g_array_index(sample->weights, double, i);
    }
}

Progress progress_new(const Side *side, const GArray *ranges, gboolean estimates, Sink *sink)
{
    const Regions *regions = side->context->regions;
    Progress progress = {sink, regions, .marks = g_array_new(FALSE, FALSE, sizeof(Mark))};
    if (ranges->len)
        progress.crossed =
            regions_crossed(regions, g_array_index(ranges, SampleRange, 0).low,
                            g_array_index(ranges, SampleRange, ranges->len - 1).high);
    if (estimates) {
        g_auto(Sampler) sampler = context_sampler(side->context);
        progress.sample = row_sample_read_keys(&sampler, SAMPLE_FOR_TYPES);
        find_marks(&progress, ranges);
    }
    return progress;
}

void progress_clear(Progress *progress)
{
    g_clear_pointer(&progress->marks, g_array_unref);
    g_clear_pointer(&progress->sample, weighted_keys_free);
}

static guint count_regions(const Regions *regions, const GArray *ranges)
{
    guint count = 0;
    for (guint i = 0, next = 0; i < ranges->len; i++) {
        const SampleRange *range = &g_array_index(ranges, SampleRange, i);
        RegionRange crossed = regions_crossed(regions, range->low, range->high);
        count += crossed.last + 1 - MIN(MAX(crossed.first, next), crossed.last + 1);
        next = crossed.last + 1;
    }
    return count;
}

static double round_to_two_digits(double number)
{
    double unit = pow(10, MAX(floor(log10(MAX(number, 1))) - 1, 0));
    return round(number / unit) * unit;
}

gboolean progress_check_cost(Progress *progress, const TablePair *pair, const Selection *selection,
                             const char *plan, gboolean has_other_note, GError **error)
{
    const Context *context = pair->from.context;
    gboolean is_allowed =
        selection->is_bounded || OPTIONS_OF(context->request, ReadOptions)->full_scan;
    gboolean estimates = !selection->is_bounded && (!is_allowed || pair->sink->progress);
    *progress = progress_new(&pair->from, selection->ranges, estimates, pair->sink);
    g_autoptr(GString) cost = g_string_new(NULL);
    guint all = context->regions->items->len;
    guint read = count_regions(context->regions, selection->ranges);
    g_string_printf(cost, "this reads %s in ", selection->is_bounded ? "rows" : "every row");
    if (read < all && all > 1)
        g_string_append_printf(cost, "%u of ", read);
    if (all == 1)
        g_string_append_printf(cost, "the only region of %s", context->table);
    else
        g_string_append_printf(cost, "the %u regions of %s", all, context->table);
    if (progress->marks->len >= LEAST_MARKS)
        g_string_append_printf(cost, " (about %s rows)",
                               format_count(round_to_two_digits(progress->rows)).text);
    if (!is_allowed)
        return user_fail(error,
                         "%s, %s. Give %s--prefix, or --start and --stop; or add --full-scan",
                         cost->str, plan, selection->query ? "" : "a query, ");
    if (has_other_note)
        sink_optional_note(pair->sink, NOTE_IF_VERBOSE, "cost", "%s, %s", cost->str, plan);
    else
        sink_finding(pair->sink, FINDING_NOTE, "cost", "%s, %s", cost->str, plan);
    return TRUE;
}

void progress_begin(Progress *progress, const char *what)
{
    progress->what = what;
    progress->count = 0;
    progress->began = g_get_monotonic_time();
    progress->done_before = NAN;
}

static double share_before(const Progress *progress, Bytes key)
{
    const GArray *marks = progress->marks;
    const RegionRange *crossed = &progress->crossed;
    if (marks->len < LEAST_MARKS)
        return crossed->last == crossed->first
                   ? NAN
                   : ((double)regions_find(progress->regions, key) - crossed->first) /
                         (crossed->last - crossed->first + 1);
    guint next = 0;
    while (next + 1 < marks->len && bytes_compare(g_array_index(marks, Mark, next).key, key) < 0)
        next++;
    return g_array_index(marks, Mark, next).rows_before / progress->rows;
}

/* The marks say nothing between the few places that were sampled, and the count of rows is only as
 * good as the estimate of their number. So the count is trusted at first, and the marks at the end.
 */
static double share_done(const Progress *progress, Bytes key)
{
    double share = share_before(progress, key);
    if (progress->marks->len < LEAST_MARKS)
        return share;
    double count = (double)progress->count;
    double rest = 1 - progress->done_before;
    double left = (1 - share) * (fmax(rest * progress->rows - count, 0) + share * progress->rows);
    return 1 - rest * left / (left + count);
}

void progress_add_row(Progress *progress, Bytes key)
{
    Sink *sink = progress->sink;
    gint64 now = sink->progress ? g_get_monotonic_time() : 0;
    if (progress->count++ == 0 && sink->progress)
        progress->done_before = share_before(progress, key);
    if (!sink->progress || now < sink->progress_due)
        return;
    double done = share_done(progress, key);
    double seconds = (double)MAX(now - progress->began, 1) / G_USEC_PER_SEC;
    g_autoptr(GString) text = g_string_new(progress->what);
    g_string_append_printf(text, ", %s/s",
                           format_count(round((double)progress->count / seconds)).text);
    if (done > progress->done_before) {
        double left = seconds * (1 - done) / (done - progress->done_before);
        g_string_append_printf(text, ", %s left", format_duration((gint64)ceil(left) * 1000).text);
    }
    sink_progress(sink, done, progress->count, text->str);
}
