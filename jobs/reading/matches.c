#include "jobs/reading/matches.h"

#include "base/error.h"
#include "base/escape.h"
#include "base/format.h"
#include "jobs/core/job.h"
#include "jobs/known_writers/fetch_names.h"
#include "jobs/reading/options.h"
#include "jobs/reading/query_columns.h"
#include "jobs/reading/scan_records.h"
#include "jobs/schemes/choose.h"
#include "jobs/schemes/from_writer.h"
#include "jobs/schemes/key_sample.h"
#include "jobs/schemes/recent_fits.h"
#include "jobs/schemes/unexplained.h"
#include "keys/language/cell_name.h"

Query *matches_read_query(Context *context, const char *const *words, GError **error)
{
    if (context->scheme->names && context_is_online(context) &&
        (!context_need_source(context, error) ||
         !fetch_ids_for_words(context->source, context->scheme, words, context->cancellable,
                              error)))
        return NULL;
    return query_from_arguments(context->scheme, words, calendar_now(), error);
}

gboolean matches_plan(Matches *matches, Context *context, Sink *sink, GError **error)
{
    return matches_plan_for(matches, context, request_arguments(context->request), sink, error);
}

gboolean matches_plan_for(Matches *matches, Context *context, const char *const *words, Sink *sink,
                          GError **error)
{
    *matches = (Matches){.context = context,
                         .sink = sink,
                         .plans = g_ptr_array_new_with_free_func((GDestroyNotify)plan_free),
                         .checked_before = context->fit.verdict != FIT_NONE};
    if (!query_columns_need_scheme(context, words, sink, error))
        return FALSE;
    matches->query = matches_read_query(context, words, error);
    if (!matches->query || (context_uses_table(context) &&
                            !query_columns_find_types(context, matches->query, sink, error)))
        return FALSE;
    from_writer_check_query(context, matches->query, sink);
    for (const Scheme *scheme = context->scheme; scheme; scheme = scheme->next) {
        Plan *plan = query_plan(scheme, matches->query, error);
        if (!plan)
            return FALSE;
        g_ptr_array_add(matches->plans, plan);
    }
    matches->plan = matches->plans->pdata[0];
    return TRUE;
}

gboolean matches_check_range(const Request *request, const KeyRange *range, GError **error)
{
    const char *const *words = request_arguments(request);
    return !*words || query_names_column(words) ||
           !(range->start.length || range->stop.length || range->prefix.length) ||
           user_fail(error, "%s takes either a query, or --start, --stop and --prefix",
                     request->job->name);
}

gboolean matches_keep_to_range(Matches *matches, const KeyRange *range, GError **error)
{
    Scan given = {0};
    if (!key_range_apply(range, matches->context, &given, matches->query->arena, error))
        return FALSE;
    if (given.key_prefix.length)
        return user_fail(error, "give --start and --stop for %s, and not --prefix", given.table);
    matches->is_in_range = key_range_is_closed(range);
    for (guint i = 0; i < matches->plans->len; i++)
        plan_keep_within(matches->plans->pdata[i], given.start, given.stop);
    return TRUE;
}

/* Names the field that stops the key from narrowing the scans. */
static void append_cause(GString *text, const Scheme *scheme, const Query *query)
{
    for (guint i = 0; i < scheme->segment_count; i++) {
        const Expr *segment = scheme->segments[i];
        for (int field = -1; (field = g_bit_nth_lsf(segment->fields, field)) >= 0;) {
            const Value *asked = record_get(&query->record, field);
            const char *name = scheme->fields[field].name;
            if (!asked)
                g_string_append_printf(text, "without %s, ", name);
            else if (segment->reversible && expr_marks_its_end(segment) && !value_is_exact(asked))
                g_string_append_printf(text, "since %s is a varint, which does not sort, ", name);
            if (text->len)
                return;
        }
    }
}

char *matches_cost(const Scheme *scheme, const Query *query, const Plan *plan,
                   const Regions *regions)
{
    GString *text = g_string_new(NULL);
    if (!query_columns_scheme_is_plain(scheme))
        append_cause(text, scheme, query);
    if (plan->reach == PLAN_WHOLE_TABLE)
        g_string_append(text, "this query reads the whole table");
    else
        g_string_append_printf(text, "this query reads every row of %u %s", plan->scans->len,
                               plural(plan->scans->len, "bucket", "buckets"));
    if (!regions)
        return g_string_free(text, FALSE);

    guint crossed = 0;
    for (guint i = 0, next = 0; i < plan->scans->len; i++) {
        const PlanScan *scan = &g_array_index(plan->scans, PlanScan, i);
        RegionRange range = regions_crossed(regions, scan->start, scan->stop);
        crossed += range.last + 1 - MAX(range.first, next);
        next = range.last + 1;
    }
    g_string_append_printf(text, ", in %u of %u regions", crossed, regions->items->len);
    return g_string_free(text, FALSE);
}

static gboolean check_cost(Matches *matches, GError **error)
{
    Context *context = matches->context;
    const Scheme *scheme = context->scheme;
    guint i = 0;
    for (; scheme && ((const Plan *)matches->plans->pdata[i])->reach == PLAN_BOUNDED; i++)
        scheme = scheme->next;
    if (!scheme)
        return TRUE;
    if (!context_need_regions(context, error))
        return FALSE;
    if (matches->is_in_range)
        return context_need_fit(context, matches->sink, error);
    g_autofree char *cost =
        matches_cost(scheme, matches->query, matches->plans->pdata[i], context->regions);
    gboolean has_index = job_takes(context->request->job, "index") &&
                         indexed_exists(context, &matches->query->record);
    if (!OPTIONS_OF(context->request, ReadOptions)->full_scan)
        return user_fail(error, "%s; add %s--full-scan to run it", cost,
                         has_index ? "--index, or " : "");
    sink_optional_note(matches->sink, NOTE_IF_VERBOSE, "cost", "%s", cost);
    return context_need_fit(context, matches->sink, error);
}

/* A wrong scheme can hit the right salt by chance, and find a part of the rows. The other keys of
 * that bucket show this, for one small call in a region that is being read anyway. */
static gboolean check_bucket(Matches *matches, GError **error)
{
    Context *context = matches->context;
    Bytes prefix = g_array_index(matches->plan->scans, PlanScan, 0).prefix;
    if (context->fit.verdict != FIT_NONE || prefix.length == 0 || recent_fits_has(context))
        return TRUE;
    g_autoptr(GStringChunk) arena = g_string_chunk_new(1024);
    g_autoptr(GArray) keys = g_array_new(FALSE, FALSE, sizeof(Bytes));
    if (!sample_range(context, (SampleRange){prefix, bytes_successor(arena, prefix)}, arena, keys,
                      error))
        return FALSE;
    return fit_measure(context->scheme, keys).verdict == FIT_ALL ||
           context_need_fit(context, matches->sink, error);
}

/* Whether a match depends on the value of a cell, which must then be read even if it is not chosen.
 */
static gboolean query_tests_values(const Matches *matches)
{
    for (const Scheme *scheme = matches->context->scheme; scheme; scheme = scheme->next) {
        /* A cell may hold the time more finely than the key does. */
        guint32 tested =
            matches->query->record.known &
            (~(scheme->key->fields | cell_name_fields(scheme)) | scheme_time_bit(scheme));
        for (guint i = 0; i < scheme->columns->len; i++)
            if (g_array_index(scheme->columns, Column, i).value->fields & tested)
                return TRUE;
    }
    return matches->query->columns->len > 0;
}

gboolean matches_choose_cells(Matches *matches, const ChosenCells *chosen, GError **error)
{
    Context *context = matches->context;
    const ReadOptions *options = OPTIONS_OF(context->request, ReadOptions);
    if (options->index_only &&
        (chosen_cells_drop_rows(chosen) || chosen->versions || chosen->timestamps))
        return user_fail(error, "--index-only reads no cells, so it cannot be used with --filter, "
                                "--written, --versions or --timestamps; use --index");
    matches->chosen = chosen;
    matches->sent = *chosen;
    matches->kept_cells = g_array_new(FALSE, FALSE, sizeof(Cell));
    if (query_tests_values(matches)) {
        if (chosen->filter_needs.changes_rows)
            return user_fail(error,
                             "this filter may remove cells that the query tests. Leave those "
                             "conditions out of the query, or use a filter that keeps whole rows, "
                             "such as SingleColumnValueFilter");
        matches->sent.period.first = 0;
    }
    return chosen_cells_check_stateless(chosen, "a query", error) &&
           context_need_table(context, error) &&
           chosen_cells_check(chosen, context->source, matches->sink, error);
}

gboolean matches_open(Matches *matches, GError **error)
{
    Context *context = matches->context;
    matches->reader = context_reader(context, matches->sink);
    if (!context_need_table(context, error))
        return FALSE;
    if (OPTIONS_OF(context->request, ReadOptions)->index ||
        OPTIONS_OF(context->request, ReadOptions)->index_only) {
        if (matches->query->columns->len &&
            (OPTIONS_OF(context->request, ReadOptions)->index_only ||
             cell_name_fields(context->scheme)))
            return user_fail(error, "a condition on a column needs the whole row, which the index "
                                    "does not give here");
        matches->indexed = context_need_fit(context, matches->sink, error)
                               ? indexed_open(context, &matches->query->record, &matches->sent,
                                              &matches->reader, error)
                               : NULL;
        return matches->indexed != NULL;
    }
    if (!check_cost(matches, error) || !check_bucket(matches, error))
        return FALSE;
    matches->options.report = &matches->points;
    matches->options.untested = &matches->untested;
    matches->options.cells = &matches->sent;
    matches->scans = scheme_scans_new(context, matches->query, matches->plans, matches->options,
                                      &matches->reader);
    return TRUE;
}

static void note_odd_row(OddRows *rows, const Row *row)
{
    if (!row->continued && rows->count++ == 0)
        rows->first_key = escape(bytes_head(row->key, 120), ESCAPE_KEY);
}

/* Leaves only the chosen cells in the current match. FALSE if it has none. */
static gboolean keep_chosen_cells(Matches *matches, const Scheme *scheme)
{
    if (!chosen_cells_drop_columns(&matches->sent))
        return TRUE;
    matches->kept_row = chosen_cells_keep(matches->chosen, matches->row, matches->kept_cells);
    matches->row = &matches->kept_row;
    record_keep_to_cells(&matches->decoded.record, scheme, matches->row);
    return matches->row->cell_count > 0;
}

gboolean matches_next(Matches *matches, GError **error)
{
    if (matches->indexed) {
        do
            matches->row = indexed_next(matches->indexed, &matches->decoded, error);
        while (matches->row && !(column_conditions_keep(matches->query->columns, matches->row,
                                                        &matches->untested) &&
                                 keep_chosen_cells(matches, indexed_scheme(matches->indexed))));
        matches->count += matches->row != NULL;
        return matches->row != NULL;
    }
    for (const RowRecord *next; (next = scheme_scans_next(matches->scans, error));) {
        if (next->verdict == ROW_UNREADABLE) {
            note_odd_row(&matches->unreadable, &next->row);
            continue;
        }
        matches->row = &next->row;
        matches->decoded = next->decoded;
        if (!keep_chosen_cells(matches, next->scheme))
            continue;
        gboolean lacks_values =
            matches->options.keys_only || chosen_cells_drop_columns(&matches->sent);
        guint32 missing = lacks_values ? 0 : decode_missing(next->scheme, &next->decoded.record);
        if (missing)
            note_odd_row(&matches->incomplete, matches->row);
        if (matches->decoded.check == SALT_WRONG)
            note_odd_row(&matches->wrong_salt, matches->row);
        matches->missing_fields |= missing;
        matches->count++;
        return TRUE;
    }
    return FALSE;
}

static void report(Sink *sink, OddRows *rows, FindingLevel level, const char *check,
                   const char *problem)
{
    if (rows->count)
        sink_finding(sink, level, check, "%" G_GUINT64_FORMAT " %s %s, %s '%s'", rows->count,
                     plural((double)rows->count, "row", "rows"), problem,
                     plural((double)rows->count, "at", "the first at"), rows->first_key);
    g_free(rows->first_key);
    *rows = (OddRows){0};
}

static void report_untested(UntestedRows *rows, Sink *sink)
{
    if (rows->count == 0)
        return;
    g_autofree char *misfit = column_condition_misfit(rows->first_condition);
    g_autofree char *problem = g_strconcat("left out because ", misfit, NULL);
    report(sink, &(OddRows){rows->count, rows->first_key}, FINDING_REJECTED, "untested-rows",
           problem);
    *rows = (UntestedRows){0};
}

/* The caller frees the result. */
static char *describe_retention(const Matches *matches)
{
    const Context *context = matches->context;
    gint32 ttl = matches->scans ? live_rows_report(scheme_scans_live_rows(matches->scans))->ttl : 0;
    if (ttl)
        return g_strdup_printf("the TTL is %d s", ttl);
    g_autoptr(TableInfo) info =
        source_describe_recent(context->source, context->table, context->cancellable, NULL);
    return info ? table_info_retention(info) : g_strdup("the TTL is unknown");
}

static gboolean report_nothing(const Matches *matches, GError **error)
{
    const Context *context = matches->context;
    g_autofree char *asked = query_describe(context->scheme, matches->query);
    if (chosen_cells_drop_rows(&matches->sent)) {
        sink_finding(matches->sink, FINDING_NOTE, "no-rows", "no rows for %s have cells that match",
                     asked);
        return TRUE;
    }
    if (matches->query->columns->len) {
        sink_finding(matches->sink, FINDING_NOTE, "no-rows", "no rows for %s", asked);
        return TRUE;
    }
    g_autofree char *retention = describe_retention(matches);
    sink_finding(matches->sink, FINDING_NOTE, "no-rows",
                 "no rows for %s (%s); `why` looks for the cause", asked, retention);
    return !g_cancellable_set_error_if_cancelled(context->cancellable, error);
}

static void report_points(const PointsReport *points, Sink *sink)
{
    static const struct {
        PointCellKind kind;
        FindingLevel level;
        const char *one, *many;
    } kinds[] = {
        {POINT_CELL_ANNOTATION, FINDING_NOTE, "annotation is", "annotations are"},
        {POINT_CELL_HISTOGRAM, FINDING_REJECTED, "histogram is", "histograms are"},
        {POINT_CELL_UNREADABLE, FINDING_REJECTED, "cell that cannot be read as points is",
         "cells that cannot be read as points are"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++) {
        double count = (double)points->cells[kinds[i].kind];
        if (count > 0)
            sink_finding(sink, kinds[i].level, "not-points",
                         "%s %s left out of these hours; `get` and `scan` show every cell",
                         format_count(count).text, plural(count, kinds[i].one, kinds[i].many));
    }
    if (points->split_hour)
        sink_finding(sink, FINDING_WARN, "partly-sorted",
                     "an hour has more than %d MB of points, so it is sorted by time in parts of "
                     "that size. Add a tag to read fewer series",
                     POINTS_MAX_MEGABYTES);
}

/* Whatever its salt is, a row is then read. */
static gboolean reads_whole_table(const Matches *matches)
{
    return matches->scans && matches->plan->reach == PLAN_WHOLE_TABLE;
}

void matches_report_odd_rows(Matches *matches)
{
    Sink *sink = matches->sink;
    g_autofree char *fields = scheme_field_names(matches->context->scheme, matches->missing_fields);
    g_autofree char *lack = g_strdup_printf("with a missing or undecodable cell for %s", fields);
    report_points(&matches->points, sink);
    report(sink, &matches->incomplete, FINDING_WARN, "undecoded-cells", lack);
    if (reads_whole_table(matches))
        report(sink, &matches->wrong_salt, FINDING_WARN, "wrong-salt", "under the wrong salt");
    else
        report(sink, &matches->wrong_salt, FINDING_REJECTED, "wrong-salt",
               "under the wrong salt, so this answer may miss rows in other buckets");
    report(sink, &matches->unreadable, FINDING_REJECTED, "unreadable-rows",
           "left out as unreadable by the scheme");
    report_untested(&matches->untested, sink);
    matches->points = (PointsReport){0};
}

gboolean matches_finish(Matches *matches, GError **error)
{
    Sink *sink = matches->sink;
    if (matches->indexed)
        indexed_report(matches->indexed, sink);
    if (matches->scans)
        from_writer_report_rows(scheme_scans_live_rows(matches->scans), sink);
    if (matches->count == 0 && !context_need_fit(matches->context, sink, error))
        return FALSE;
    gboolean reads_all = reads_whole_table(matches);
    if (!reads_all && !unexplained_check(matches->context, sink, error))
        return FALSE;
    if (!matches->checked_before && !matches->indexed &&
        !unexplained_check_unsalted(matches->context, matches->plan, sink, error))
        return FALSE;
    if (!reads_all && matches->scans && !fit_shows_other_writer(&matches->context->fit) &&
        !unexplained_check_buckets(matches->context, matches->plan, sink, error))
        return FALSE;
    gboolean has_rows =
        matches->count > 0 || matches->unreadable.count > 0 || matches->untested.count > 0;
    matches_report_odd_rows(matches);
    return has_rows || matches->expects_more || report_nothing(matches, error);
}

void matches_clear(Matches *matches)
{
    g_clear_pointer(&matches->scans, scheme_scans_free);
    g_clear_pointer(&matches->indexed, indexed_free);
    g_free(matches->untested.first_key);
    g_clear_pointer(&matches->kept_cells, g_array_unref);
    g_clear_pointer(&matches->plans, g_ptr_array_unref);
    g_clear_pointer(&matches->query, query_free);
    g_free(matches->unreadable.first_key);
    g_free(matches->wrong_salt.first_key);
    g_free(matches->incomplete.first_key);
}
