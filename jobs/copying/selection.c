#include "jobs/copying/selection.h"

#include "base/error.h"
#include "jobs/core/job.h"
#include "jobs/reading/matches.h"
#include "jobs/reading/query_columns.h"
#include "jobs/schemes/choose.h"
#include "jobs/schemes/unexplained.h"
#include "keys/language/cell_name.h"
#include "keys/query/clock_time.h"

GArray *ranges_new_whole(void)
{
    return g_array_set_size(g_array_new(FALSE, TRUE, sizeof(SampleRange)), 1);
}

void ranges_add_plan(GArray *ranges, const Plan *plan, GStringChunk *arena)
{
    for (guint i = 0; i < plan->scans->len; i++) {
        const PlanScan *scan = &g_array_index(plan->scans, PlanScan, i);
        const SampleRange range = {bytes_copy(arena, scan->start), bytes_copy(arena, scan->stop)};
        g_array_append_val(ranges, range);
    }
    g_array_sort(ranges, bytes_compare_at);
    SampleRange *all = (SampleRange *)ranges->data;
    guint count = 0;
    for (guint i = 0; i < ranges->len; i++) {
        SampleRange *last = count ? &all[count - 1] : NULL;
        if (!last || !bytes_before_stop(all[i].low, last->high))
            all[count++] = all[i];
        else if (last->high.length && bytes_before_stop(last->high, all[i].high))
            last->high = all[i].high;
    }
    g_array_set_size(ranges, count);
}

static gboolean check_whole_rows(const Scheme *scheme, const Query *query, GError **error)
{
    guint32 in_names = cell_name_fields(scheme) & ~scheme->key->fields;
    if (scheme->series.family)
        in_names |= 1U << scheme->series.value_field;
    g_autofree char *names = scheme_field_names(scheme, query->record.known & in_names);
    return !*names || user_fail(error,
                                "this command works on whole rows, but one row holds several "
                                "values of %s; leave that out of the query",
                                names);
}

static gboolean read_bounds(Selection *selection, const TablePair *pair, GError **error)
{
    Scan scan = {0};
    if (!key_range_apply(&pair->options->range, pair->from.context, &scan, selection->arena, error))
        return FALSE;
    if (scan.key_prefix.length)
        return user_fail(error, "give --start and --stop for %s, and not --prefix", scan.table);
    g_array_append_vals(selection->ranges, &(SampleRange){scan.start, scan.stop}, 1);
    selection->is_bounded = key_range_is_closed(&pair->options->range);
    selection->is_whole_table = !selection->query && !scan.start.length && !scan.stop.length;
    return TRUE;
}

static gboolean read_query(Selection *selection, const TablePair *pair, GError **error)
{
    Context *context = pair->from.context;
    g_auto(Matches) matches = {0};
    if (!query_columns_need_scheme(context, request_arguments(context->request), pair->sink,
                                   error) ||
        (!pair->rekey && !context_need_fit(context, pair->sink, error)) ||
        !matches_plan(&matches, context, pair->sink, error) ||
        !matches_keep_to_range(&matches, &pair->options->range, error) ||
        !check_whole_rows(context->scheme, matches.query, error))
        return FALSE;
    selection->query = g_steal_pointer(&matches.query);
    /* The rows that a repair is for are not where the query's plan looks. */
    if (pair->is_one_table)
        return read_bounds(selection, pair, error);
    selection->is_bounded = TRUE;
    for (guint i = 0; i < matches.plans->len; i++) {
        const Plan *plan = matches.plans->pdata[i];
        ranges_add_plan(selection->ranges, plan, selection->arena);
        selection->is_bounded &= plan->reach == PLAN_BOUNDED || matches.is_in_range;
    }
    return matches.plan->reach == PLAN_WHOLE_TABLE || unexplained_check(context, pair->sink, error);
}

gboolean selection_read(Selection *selection, TablePair *pair, GError **error)
{
    const Request *request = pair->from.context->request;
    const PairOptions *options = pair->options;
    const KeyRange *range = &options->range;
    *selection = (Selection){
        g_array_new(FALSE, TRUE, sizeof(SampleRange)), .period = {G_MININT64, G_MAXINT64},
        .has_period = options->written != NULL, .zone = calendar_zone_parse(options->zone, error),
        .arena = g_string_chunk_new(256)};
    if (!selection->zone ||
        (options->written && !clock_time_parse(options->written, selection->zone, calendar_now(),
                                               &selection->period, error)))
        return FALSE;
    if (!request_arguments(request)[0])
        return read_bounds(selection, pair, error);
    return matches_check_range(request, range, error) && read_query(selection, pair, error);
}

void selection_clear(Selection *selection)
{
    g_clear_pointer(&selection->ranges, g_array_unref);
    g_clear_pointer(&selection->query, query_free);
    g_clear_pointer(&selection->zone, g_time_zone_unref);
    g_clear_pointer(&selection->arena, g_string_chunk_free);
}

gboolean selection_has_cell(const Selection *selection, const Cell *cell)
{
    return cell->timestamp >= selection->period.first && cell->timestamp <= selection->period.last;
}

void selection_say_period(const Selection *selection, Sink *sink)
{
    if (selection->has_period)
        written_say(selection->period, selection->zone, sink);
}
