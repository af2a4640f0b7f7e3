#include "base/error.h"
#include "jobs/commands/count/counter.h"
#include "jobs/core/job.h"
#include "jobs/reading/key_range.h"
#include "jobs/reading/matches.h"
#include "jobs/reading/scan_records.h"
#include "jobs/schemes/choose.h"
#include "jobs/schemes/from_writer.h"
#include "keys/language/row_filter.h"

typedef struct {
    const char *by;
    KeyRange range;
} Options;

static const Option OPTIONS[] = {
    {"by", 0, "region|row|FIELD", "a line for each of these, most bytes first",
     TEXT_IN(Options, by)},
    LIMIT_OPTION("with --by, only the N largest"),
    KEY_RANGE_OPTIONS(Options, range),
    QUERY_FULL_SCAN_OPTION,
    {0},
};

static GroupBy read_by(const char *word)
{
    if (!word)
        return BY_NOTHING;
    if (g_str_equal(word, "region"))
        return BY_REGION;
    return g_str_equal(word, "row") ? BY_ROW : BY_FIELD;
}

/* Finds the field of --by, and whether the values are needed for it or for the `tested` fields. */
static gboolean choose_what_to_read(Counter *counter, guint32 tested, GError **error)
{
    const Context *context = counter->context;
    const Options *options = context->request->own;
    guint32 needed = tested;
    if (counter->by == BY_FIELD) {
        counter->tag = scheme_tag_named(context->scheme, options->by);
        counter->field = counter->tag ? context->scheme->series.tags_field
                                      : scheme_field_named(context->scheme, options->by);
        g_autofree char *names = scheme_field_names(context->scheme, G_MAXUINT32);
        if (counter->field < 0)
            return user_fail(error, "--by takes region, row or a field (%s), not '%s'", names,
                             options->by);
        needed |= 1U << counter->field;
    }
    const Scheme *first = context->scheme;
    /* The times of appended points are in the values too. */
    counter->has_lengths = !needed || !first->series.family ||
                           !(needed & (scheme_time_bit(first) | 1U << first->series.value_field));
    for (const Scheme *scheme = context->scheme; needed && scheme; scheme = scheme->next)
        for (guint i = 0; i < scheme->columns->len; i++)
            if (g_array_index(scheme->columns, Column, i).value->fields & needed)
                counter->has_lengths = FALSE;
    return TRUE;
}

static gboolean count_query(Context *context, Counter *counter, GError **error)
{
    g_auto(Matches) matches = {0};
    if (!matches_plan(&matches, context, counter->sink, error) ||
        !choose_what_to_read(counter, matches.query->record.known, error) ||
        !context_need_table(context, error) ||
        (counter->by == BY_REGION && !context_need_regions(context, error)))
        return FALSE;
    matches.any_order = matches.for_sizes = TRUE;
    matches.keys_only = counter->has_lengths;
    if (matches.plan->reach != PLAN_BOUNDED && source_can(context->source, SOURCE_RUNS_FILTERS))
        matches.filter = row_filter_for(context->scheme, &matches.query->record);
    if (!matches_open(&matches, error))
        return FALSE;
    GError *failure = NULL;
    while (matches_next(&matches, &failure))
        if (!counter_add(counter, matches.row, &matches.decoded.record, error))
            return FALSE;
    return call_succeeded(&failure, error) && matches_finish(&matches, error);
}

/* `records` is NULL if no field is needed. */
static gboolean add_row(Counter *counter, ScanRecords *records, const Row *row, GError **error)
{
    if (!records)
        return counter_add(counter, row, NULL, error);
    for (const RowRecord *next = scan_records_first(records, row); next;
         next = scan_records_next(records))
        if (!counter_add(counter, &next->row, &next->decoded.record, error))
            return FALSE;
    return TRUE;
}

static gboolean count_scan(const Context *context, Scan scan, Counter *counter, GError **error)
{
    RowRecordsOptions reading = {.without_values = counter->has_lengths, .each_cell_once = TRUE};
    g_autoptr(ScanRecords) records =
        counter->by == BY_FIELD ? scan_records_new(context->scheme, reading) : NULL;
    scan.lengths_only = counter->has_lengths;
    scan.batch = !records || scan_records_take_parts(records) ? SCAN_PART_CELLS : 0;

    g_autoptr(GArray) scans = g_array_new(FALSE, FALSE, sizeof(CursorScan));
    cursor_add_by_region(scans, &(CursorScan){.scan = scan}, context->regions);
    Reader reader = context_reader(context, counter->sink);
    reader.options.cautious = !scan.batch;
    g_autoptr(Cursor) cursor =
        cursor_new(context->source, scans, &reader.options, context->cancellable);
    GError *failure = NULL;
    g_autoptr(LiveRows) live =
        live_rows_new(context->source, context->table, context->scheme, context->cancellable);
    for (const Row *row; (row = live_rows_next(live, cursor, &failure));)
        if (!add_row(counter, records, row, error))
            return FALSE;
    from_writer_report_rows(live, counter->sink);
    if (!failure && counter->totals.rows == 0)
        sink_finding(counter->sink, FINDING_NOTE, "no-rows", "no rows in this scan");
    return call_succeeded(&failure, error);
}

static gboolean count_range(Context *context, Counter *counter, GError **error)
{
    const Options *options = context->request->own;
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    Scan scan = {0};
    return key_range_apply(&options->range, context, &scan, arena, error) &&
           (key_range_is_closed(&options->range) ||
            key_range_check_cost(
                context, &scan,
                "Give a query, or --prefix, or --start and --stop; or add --full-scan",
                counter->sink, error)) &&
           context_need_regions(context, error) &&
           (counter->by != BY_FIELD || context_need_fit(context, counter->sink, error)) &&
           choose_what_to_read(counter, 0, error) && count_scan(context, scan, counter, error);
}

static gboolean run(Context *context, Sink *sink, GError **error)
{
    const Request *request = context->request;
    const Options *options = request->own;
    const KeyRange *range = &options->range;
    gboolean has_query = request_arguments(request)[0] != NULL;
    if (has_query && (range->start.length || range->stop.length || range->prefix.length))
        return user_fail(error, "count takes either a query, or --start, --stop and --prefix");
    if (request->shared.limit && !options->by)
        return user_fail(error, "--limit needs --by: it limits the lines that are printed, and "
                                "not the rows that are counted");
    g_auto(Counter) counter = counter_new(context, read_by(options->by), sink);
    return (has_query ? count_query : count_range)(context, &counter, error) &&
           counter_report(&counter, error);
}

const Job COUNT_JOB = {
    .name = "count",
    .arguments = "[QUERY]",
    .argument_kind = WORD_QUERY,
    .arguments_optional = TRUE,
    .summary = "rows, cells and bytes, in all or for each region, row or value",
    .example = "-c demo --prefix 17 --by region --limit 3",
    .options = OPTIONS,
    .options_size = sizeof(Options),
    .columns = COUNT_COLUMNS,
    .noun = "group",
    .run = run,
};
