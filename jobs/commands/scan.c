#include "base/error.h"
#include "base/escape.h"
#include "jobs/core/job.h"
#include "jobs/following/follow.h"
#include "jobs/output/export.h"
#include "jobs/reading/chosen_cells.h"
#include "jobs/reading/key_range.h"
#include "jobs/reading/options.h"
#include "jobs/reading/scan_records.h"
#include "jobs/reading/shown_cells.h"
#include "jobs/reading/stats.h"
#include "jobs/schemes/choose.h"
#include "jobs/schemes/from_writer.h"

/* For columns_are_common. */
enum {
    FIRST_STEP_ROWS = 64,
    MAX_STEP_ROWS = 4096,
    FREE_ROWS = 1000, /* that may be read before the first one is found */
    READ_PER_FOUND = 10,
};

typedef struct {
    KeyRange range;
    Bytes column_prefix;
    const char *columns;
    gboolean reverse, keys_only, decode, wide, raw, stats;
} Options;

/* A resume file holds a digest of these in this order, so a new one goes last. */
static const Option OPTIONS[] = {
    KEY_RANGE_OPTIONS(Options, range),
    {"reverse", 0, NULL, "show the highest key first; --start is still the lowest key",
     FLAG_IN(Options, reverse)},
    LIMIT_OPTION("stop after N rows"),
    {"keys-only", 0, NULL, "show only the row keys", FLAG_IN(Options, keys_only)},
    {"columns", 0, "F[:Q],...", "read only these column families or columns",
     TEXT_IN(Options, columns)},
    {"column-prefix", 0, "TEXT", "read only cells whose qualifier begins with this",
     BYTES_IN(Options, column_prefix)},
    FILTER_OPTION,
    {"decode", 0, NULL, "add the fields that the scheme reads from each row",
     FLAG_IN(Options, decode)},
    RESUME_OPTION,
    FULL_SCAN_OPTION("allow a scan that may read to the end of the table"),
    AS_OPTION,
    {"wide", 0, NULL, "show each row on one line, with the columns that `describe` finds",
     FLAG_IN(Options, wide)},
    CELL_TIME_OPTIONS,
    {"raw", 0, NULL, "also show delete markers and deleted cells (not through a Thrift gateway)",
     FLAG_IN(Options, raw)},
    {"stats", 0, NULL, STATS_HELP, FLAG_IN(Options, stats)},
    FOLLOW_OPTION,
    {0},
};

static const JobColumn COLUMNS[] = {{.name = "key"}, {.name = "cells", .kind = COLUMN_CELLS}, {0}};

static const JobColumn DECODED_COLUMNS[] = {
    {.name = "key"},
    {.name = "fields", .kind = COLUMN_FIELDS},
    {.name = "salt_ok", .show = SHOW_IF_ROOM},
    {.name = "cells", .kind = COLUMN_CELLS},
    {0},
};

/* Given a family and one of its columns, HBase may read only the column. */
static void drop_columns_of_listed_families(GArray *columns)
{
    for (guint i = columns->len; i-- > 0;) {
        Bytes column = g_array_index(columns, Bytes, i);
        const Cell family = {.column = cell_family(&(Cell){.column = column})};
        if (!column_is_family(column) && scan_columns_hold(columns, &family))
            g_array_remove_index(columns, i);
    }
}

static gboolean read_columns(const char *list, GStringChunk *arena, GArray *columns, GError **error)
{
    g_auto(GStrv) names = g_strsplit(list ? list : "", ",", -1);
    for (char **name = names; *name; name++) {
        Bytes column;
        if (!escape_parse(arena, *name, &column, error))
            return FALSE;
        if (cell_family(&(Cell){.column = column}).length == 0)
            return user_fail(error, "--columns takes FAMILY or FAMILY:QUALIFIER names, not '%s'",
                             *name);
        g_array_append_val(columns, column);
    }
    drop_columns_of_listed_families(columns);
    return TRUE;
}

/* A qualifier typed without its family would otherwise be "no rows", or a Java exception. */
static gboolean check_families(const Context *context, const GArray *columns, GError **error)
{
    g_autoptr(TableInfo) info =
        source_describe(context->source, context->table, context->cancellable, error);
    for (guint i = 0; info && i < columns->len; i++) {
        Bytes family = cell_family(&(Cell){.column = g_array_index(columns, Bytes, i)});
        g_autofree char *name = escape(family, ESCAPE_VALUE);
        if (source_lacks_family(context->source, context->table, info, family,
                                context->cancellable))
            return user_fail(
                error,
                "%s has no family '%s'; --columns takes FAMILY or FAMILY:QUALIFIER "
                "names, as in %s:%s",
                context->table, name,
                info->families->len ? g_array_index(info->families, Family, 0).name : "f", name);
    }
    return info != NULL;
}

/* Cuts the rows of `keys` from the front of `rest`, and returns a scan of them. */
static Scan take_front(Scan *rest, const Page *keys, GStringChunk *arena)
{
    Scan front = *rest;
    Bytes last = page_row(keys, keys->rows->len - 1)->key;
    if (rest->reversed)
        front.start = rest->stop = bytes_copy(arena, last);
    else
        front.stop = rest->start = scan_next_key(rest, last, arena);
    return front;
}

/* To find one row with a rare column, a server may have to read the whole table. This tells whether
 * the first `rows` rows that have one of `scan->columns` are found by reading about ten times as
 * many at most. It reads only keys. FALSE after a failure too, which sets `error`. */
static gboolean columns_are_common(Source *source, const Scan *scan, guint64 rows,
                                   GCancellable *cancellable, GError **error)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    Scan rest = {scan->table, scan->start, scan->stop, scan->reversed, .keys_only = TRUE};
    guint64 found = 0;
    for (guint64 read = 0; found < rows && read <= FREE_ROWS + found * READ_PER_FOUND;) {
        guint step = (guint)CLAMP(read, FIRST_STEP_ROWS, MAX_STEP_ROWS);
        g_autoptr(Page) keys = source_fetch(source, &rest, step, cancellable, error);
        if (!keys)
            return FALSE;
        if (keys->rows->len == 0)
            return found > 0 || read == 0;
        Scan front = take_front(&rest, keys, arena);
        front.columns = scan->columns;
        g_autoptr(Page) matching = source_fetch(source, &front, step, cancellable, error);
        if (!matching)
            return FALSE;
        read += keys->rows->len;
        found += matching->rows->len;
    }
    return found >= rows;
}

/* Whether --limit is enough to end the scan soon. */
static gboolean is_ended_by_limit(const Context *context, const CursorScan *whole, GError **error)
{
    Scan without_columns = whole->scan;
    without_columns.columns = NULL;
    if (!whole->limit || scan_skips_rows(&without_columns))
        return FALSE;
    return !whole->scan.columns || (!OPTIONS_OF(context->request, ReadOptions)->full_scan &&
                                    columns_are_common(context->source, &whole->scan, whole->limit,
                                                       context->cancellable, error));
}

/* Read to its end, an open-ended scan is cut at the regions, so that several parts are
 * fetched at once. */
static gboolean plan(Context *context, const Scan *scan, const LiveRows *live, Sink *sink,
                     GArray *scans, GError **error)
{
    const Options *options = OPTIONS_OF(context->request, Options);
    gboolean follows = follow_is_asked(context->request);
    guint64 limit = follows ? 0 : OPTIONS_OF(context->request, ReadOptions)->limit;
    /* One row past the limit shows whether there are more. */
    CursorScan whole = {.scan = *scan, .limit = limit ? limit + 1 : 0};
    GError *failure = NULL;
    gboolean is_open_ended =
        !key_range_is_closed(&options->range) && !is_ended_by_limit(context, &whole, &failure);
    const char *advice = limit ? "--limit counts only the rows that match, and few may match. Give "
                                 "--prefix, or --start and --stop; or add --full-scan"
                               : "Give --prefix, or --start and --stop, or --limit without a "
                                 "filter; or add --full-scan";
    if (follows)
        advice = "--follow reads them again and again. Give --prefix, or --start and --stop; or "
                 "add --full-scan";
    if (!call_succeeded(&failure, error) ||
        (is_open_ended && !key_range_check_cost(context, scan, advice, sink, error)))
        return FALSE;
    /* Hidden rows would count against the cursor's limit. */
    if (live && live_rows_may_hide(live))
        whole.limit = 0;
    if (is_open_ended && !limit)
        cursor_add_by_region(scans, &whole, context->regions);
    else
        g_array_append_val(scans, whole);
    return TRUE;
}

/* `records` is NULL without --decode. With it, each record of a row is a line. */
static gboolean add_row(ScanRecords *records, const Row *row, Sink *sink, GError **error)
{
    if (!records)
        return sink_row(sink, (Datum[]){datum_key(row->key), datum_cells(row)}, error);
    for (const RowRecord *next = scan_records_first(records, row); next;
         next = scan_records_next(records)) {
        const Datum data[] = {datum_key(row->key), datum_fields(&next->decoded.record),
                              datum_salt_check(next->decoded.check), datum_cells(&next->row)};
        if (!sink_row(sink, data, error))
            return FALSE;
        sink->in_row = TRUE;
    }
    return TRUE;
}

static void say_how_to_go_on(const Scan *scan, Bytes last_key, Sink *sink)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(64);
    gboolean reversed = scan->reversed;
    Bytes bound = reversed || sink->in_row ? last_key : scan_next_key(scan, last_key, arena);
    g_autofree char *key = escape(bound, ESCAPE_KEY);
    g_autofree char *quoted = g_shell_quote(key);
    sink_finding(sink, FINDING_NOTE, "resume-key", "the rest of the scan is at --%s %s",
                 reversed ? "stop" : "start", quoted);
}

/* `live` is NULL without --decode: every row that is stored is then shown. */
static const Row *next_row(Cursor *cursor, LiveRows *live, GError **error)
{
    return live ? live_rows_next(live, cursor, error) : cursor_next(cursor, error);
}

/* Call it before `reader` reads the first row. The caller owns the result. */
static Follow *start_following(Reader *reader, const Scan *scan, const Scheme *scheme,
                               GError **error)
{
    g_autoptr(Follow) follow = follow_new(reader, scan, scheme, NULL);
    follow_add_range(follow, scan->start, scan->stop, 0);
    return !scan->typed_filter || follow_note_recent_cells(follow, error) ? g_steal_pointer(&follow)
                                                                          : NULL;
}

static gboolean add_writes(Follow *follow, ScanRecords *records, LiveRows *live,
                           const Heading *heading, Sink *sink, GError **error)
{
    GError *failure = NULL;
    for (const Row *row; !failure && (row = follow_next(follow, &failure));) {
        row = live ? live_rows_take(live, row, &failure) : row;
        if (row)
            add_row(records, heading->keys_only ? &(Row){.key = row->key} : row, sink, &failure);
        sink->in_row = FALSE;
    }
    return call_succeeded(&failure, error);
}

static gboolean stream(const Context *context, const Scan *scan, const GArray *scans,
                       const Heading *heading, gboolean lacks_cells, LiveRows *live, Sink *sink,
                       GError **error)
{
    guint64 limit = OPTIONS_OF(context->request, ReadOptions)->limit;
    Reader reader = context_reader(context, sink);
    reader.options.cautious = !heading->keys_only;
    g_autoptr(Follow) follow = NULL;
    if (follow_is_asked(context->request) &&
        !(follow = start_following(&reader, scan, heading->scheme, error)))
        return FALSE;
    g_autoptr(Cursor) cursor =
        cursor_new(context->source, scans, &reader.options, context->cancellable);
    g_autoptr(ScanRecords) records =
        heading->scheme ? scan_records_new(heading->scheme, (RowRecordsOptions){0}, lacks_cells)
                        : NULL;
    g_autoptr(GString) last_key = g_string_new(NULL);
    GError *failure = NULL;
    for (const Row *row;
         (row = next_row(cursor, live, &failure)) && !sink_is_past_limit(sink, limit);) {
        if (!add_row(records, heading->keys_only ? &(Row){.key = row->key} : row, sink, error))
            return FALSE;
        sink->in_row = row->continues;
        bytes_append(g_string_truncate(last_key, 0), row->key);
    }
    if (follow)
        return call_succeeded(&failure, error) &&
               add_writes(follow, records, live, heading, sink, error);
    if (failure && last_key->len && scan->filter_needs.state == FILTER_HAS_NO_STATE)
        say_how_to_go_on(scan, bytes_of_string(last_key), sink);
    if (!failure && sink->row_count == 0)
        sink_finding(sink, FINDING_NOTE, "no-rows", "no rows in this scan");
    return call_succeeded(&failure, error);
}

static gboolean skip_what_is_done(const Context *context, const ChosenCells *chosen, Scan *scan,
                                  GStringChunk *arena, GError **error)
{
    Bytes last_key = context->resume_after;
    if (last_key.length == 0)
        return TRUE;
    if (chosen->is_relative || scan->filter_needs.state != FILTER_HAS_NO_STATE)
        return user_fail(error,
                         "this scan cannot be resumed, because %s; delete %s.resume to start again",
                         chosen->is_relative ? "its --written depends on when it is run"
                                             : "its filter depends on earlier rows",
                         context->request->shared.output);
    if (scan->reversed)
        scan->stop = last_key;
    else
        scan->start = scan_next_key(scan, last_key, arena);
    return TRUE;
}

static gboolean check_options(const Options *options, const CellOptions *cell_options,
                              GError **error)
{
    if (options->raw && (options->keys_only || options->wide || options->decode))
        return user_fail(error, "--raw shows each version and delete marker as it is stored, so it "
                                "cannot be used with --keys-only, --wide or --decode");
    if (options->keys_only && (cell_options->timestamps || cell_options->versions))
        return user_fail(error, "--keys-only leaves out the cells, so it cannot be used with "
                                "--timestamps or --versions");
    return !options->wide || !cell_options->versions ||
           user_fail(error, "--wide has room for one version of each cell, so it cannot be "
                            "used with --versions");
}

/* A line for each row needs the whole row. */
static gboolean may_cut_rows(const Options *options, const GArray *columns)
{
    gboolean has_line_per_row =
        options->decode || options->wide || (columns->len && !columns_name_family(columns));
    return !has_line_per_row && !options->reverse && !options->keys_only && !options->raw;
}

static gboolean run(Context *context, Sink *sink, GError **error)
{
    const Options *options = OPTIONS_OF(context->request, Options);
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(Bytes));
    g_auto(ChosenCells) chosen = {0};
    g_auto(ShownCells) cells = {.wide = options->wide};
    Scan scan = {.reversed = options->reverse,
                 .keys_only = options->keys_only,
                 .column_prefix = options->column_prefix,
                 .raw = options->raw};
    if (!check_options(options, OPTIONS_OF(context->request, CellOptions), error) ||
        !chosen_cells_read(&chosen, context->request, options->raw, error) ||
        !follow_check_options(context->request, &chosen, error) ||
        !read_columns(options->columns, arena, columns, error) ||
        !shown_cells_read_options(&cells, context->request, error) ||
        !key_range_apply(&options->range, context, &scan, arena, error) ||
        !source_check_scan(context->source, &scan, error) ||
        (columns_name_family(columns) && !check_families(context, columns, error)) ||
        !chosen_cells_check(&chosen, context->source, sink, error) ||
        (options->decode && !context_need_fit(context, sink, error)))
        return FALSE;
    cells.named = scan.columns = columns->len ? columns : NULL;
    scan.batch = may_cut_rows(options, columns) ? SCAN_PART_CELLS : 0;
    chosen_cells_apply(&chosen, &scan);
    gboolean lacks_cells =
        scan.columns || scan.column_prefix.length || chosen_cells_drop_columns(&chosen);
    g_autofree char *scope = key_range_describe(&scan);
    Heading heading = {.columns = options->decode ? DECODED_COLUMNS : COLUMNS,
                       .scheme = options->decode ? context->scheme : NULL,
                       .versions = scan.raw,
                       .raw = scan.raw,
                       .keys_only = scan.keys_only,
                       .scope = scope};
    chosen_cells_show(&chosen, &heading);
    /* A write is known by its cells' timestamps. */
    if (follow_is_asked(context->request) && scan.keys_only) {
        scan.keys_only = FALSE;
        scan.lengths_only = TRUE;
    }

    g_autoptr(LiveRows) live = options->decode ? context_live_rows(context) : NULL;
    if (live)
        live_rows_narrow(live, &scan);
    g_autoptr(GArray) scans = g_array_new(FALSE, FALSE, sizeof(CursorScan));
    Stats stats = {0};
    if ((options->stats && !stats_check(context->source, error)) ||
        !skip_what_is_done(context, &chosen, &scan, arena, error) ||
        !plan(context, &scan, live, sink, scans, error) ||
        !shown_cells_begin(&cells, context, heading, sink, error))
        return FALSE;
    if (options->stats)
        stats = stats_start(context->source);
    gboolean is_whole = stream(context, &scan, scans, &heading, lacks_cells, live, sink, error);
    if (live)
        from_writer_report_rows(live, sink);
    shown_cells_report(&cells, sink);
    stats_report(&stats, sink);
    return is_whole;
}

const Job SCAN_JOB = {
    .name = "scan",
    .group = GROUP_LOOK,
    .summary = "read a range of rows in the order of their keys",
    .examples = {{"The first three rows whose keys begin with 176_",
                  "-c demo --prefix 176_ --limit 3", NULL},
                 {"One line for each row, with binary values made readable",
                  "-c demo:shop --limit 5 --wide --as auto", NULL},
                 {"The last three keys of the table", "-c demo --reverse --limit 3 --keys-only",
                  NULL}},
    .options = OPTIONS,
    .topics = TOPIC_SCHEME,
    .columns = COLUMNS,
    .run = run,
};
