#include "keys/language/index.h"
#include "keys/language/row_records.h"

#include "base/error.h"
#include "base/format.h"
#include "jobs/core/job.h"
#include "jobs/reading/options.h"
#include "jobs/schemes/choose.h"
#include "jobs/writing/batch_writer.h"
#include "jobs/writing/writing.h"

static const JobColumn COLUMNS[] = {
    {.name = "table"}, {.name = "rows"}, {.name = "entries"}, {.name = "skipped"}, {0}};

typedef struct {
    guint64 read, skipped;
} RowCounts;

/* FALSE if no record of the row, or of this part of it, has the indexed field. */
static gboolean add_entries(const Context *context, const Index *index, RowRecords *records,
                            const Row *row, Page *entries)
{
    row_records_start(records, row);
    gboolean added = FALSE;
    for (const RowRecord *record; (record = row_records_next(records));)
        added |=
            writing_add_entry(entries, context->scheme, index, row->key, &record->decoded.record);
    return added;
}

static gboolean all_take_parts(const Scheme *schemes)
{
    for (const Scheme *scheme = schemes; scheme; scheme = scheme->next)
        if (!row_records_take_parts(scheme, (RowRecordsOptions){0}))
            return FALSE;
    return TRUE;
}

static RowCounts build(const Context *context, const Index *index, BatchWriter *writer, Sink *sink)
{
    static const Record anything;
    Reader reader = context_reader(context, sink);
    const Scan scan = {.table = context->table,
                       .batch = all_take_parts(context->scheme) ? SCAN_PART_CELLS : 0};
    g_autoptr(Cursor) cursor = reader_open_by_region(&reader, &scan);
    g_autoptr(GStringChunk) arena = g_string_chunk_new(1024);
    g_autoptr(RowRecords) records = NULL;
    RowCounts rows = {0};
    gboolean has_entry = FALSE;
    for (const Row *row; !writer->failure && (row = cursor_next(cursor, &writer->failure));) {
        if (!row->continued) {
            g_string_chunk_clear(arena);
            g_clear_pointer(&records, row_records_free);
            records = row_records_new(fit_scheme_for_key(context->scheme, row->key, arena),
                                      &anything, (RowRecordsOptions){0});
            has_entry = FALSE;
        }
        gboolean added = add_entries(context, index, records, row, writer->batch->rows);
        has_entry |= added;
        rows.read += !row->continues;
        rows.skipped += !row->continues && !has_entry;
        if (added && batch_writer_end_group(writer, NULL, FALSE))
            context_show_progress(context, row->key, rows.read, "rows read", sink);
    }
    batch_writer_finish(writer);
    return rows;
}

static gboolean run(Context *context, Sink *sink, GError **error)
{
    const char *const *names = request_arguments(context->request);
    if (!writing_check_allowed(context, error) || !context_need_fit(context, sink, error) ||
        !context_need_regions(context, error))
        return FALSE;
    const Scheme *scheme = context->scheme;
    int field = names[1] ? -1 : scheme_field_named(scheme, names[0]);
    g_autofree char *fields = scheme_field_names(scheme, ~scheme_time_bit(scheme));
    if (field < 0 || scheme->fields[field].type == FIELD_TIME)
        return user_fail(error, "index takes one field, of these: %s", fields);
    if (!OPTIONS_OF(context->request, ReadOptions)->full_scan)
        return user_fail(
            error,
            "building an index reads every row in the %u %s of %s; add --full-scan to run it",
            context->regions->items->len, plural(context->regions->items->len, "region", "regions"),
            context->table);

    Index index = index_on(scheme, field);
    g_autofree char *table = writing_need_index(context, &index, sink, error);
    if (!table)
        return FALSE;
    g_autoptr(BatchWriter) writer = batch_writer_new(&(BatchTarget){
        context->source, table, context->cancellable, .is_dry = writing_is_dry(context)});
    RowCounts rows = build(context, &index, writer, sink);
    if (writer->failure)
        sink_finding(sink, FINDING_WARN, "stopped",
                     "%s is incomplete; running this again completes it", table);
    else if (writing_is_dry(context))
        sink_finding(sink, FINDING_NOTE, "dry-run", "this was a dry run: nothing was written");
    else if (!index_declared(scheme, field))
        sink_finding(sink, FINDING_NOTE, "undeclared-index",
                     "to keep the index up to date, give `load` --index %s, or add the line `index "
                     "%s` to the scheme",
                     names[0], names[0]);
    if (rows.skipped)
        sink_finding(sink, FINDING_REJECTED, "skipped-rows",
                     "%s %s had no %s that the scheme can read",
                     format_count((double)rows.skipped).text,
                     plural((double)rows.skipped, "row", "rows"), names[0]);
    sink_begin(sink, &(Heading){.columns = COLUMNS});
    sink->only_reported = writer->rows_written == 0;
    const Datum row[] = {datum_text(table), datum_number((gint64)rows.read),
                         datum_number((gint64)writer->rows_written),
                         datum_number((gint64)rows.skipped)};
    return sink_row(sink, row, error) && call_succeeded(&writer->failure, error);
}

const Job INDEX_JOB = {
    .name = "index",
    .arguments = "FIELD",
    .group = GROUP_FILL,
    .summary = "build an index table, to find rows by another field",
    .details = "The index is the table TABLE_by_FIELD, and `lookup --index` reads it. It writes "
               "nothing unless you add --write.",
    .examples = {{"Count the entries of an index on the field peer; write nothing",
                  "-c demo peer --full-scan --dry-run", NULL},
                 {"Build that index", "-c demo peer --full-scan --write", NULL}},
    .options = (const Option[]){QUERY_FULL_SCAN_OPTION, DRY_RUN_OPTION, {0}},
    .topics = TOPIC_SCHEME | TOPIC_WRITING,
    .columns = COLUMNS,
    .noun = "report",
    .reports = TRUE,
    .run = run,
};
