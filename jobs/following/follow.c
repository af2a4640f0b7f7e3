#include "jobs/following/follow.h"

#include "base/cancel.h"
#include "base/error.h"
#include "base/format.h"
#include "jobs/core/job.h"
#include "jobs/following/rounds.h"
#include "jobs/following/seen_cells.h"
#include "jobs/following/writes.h"
#include "jobs/reading/odd_timestamps.h"
#include "jobs/reading/options.h"
#include "keys/language/cell_name.h"
#include "keys/query/column_condition.h"

enum {
    REMEMBERED_CELLS = 1000000,
    HELD_BYTES = 4 << 20, /* of new cells. Twice as many may cut one row's writes in two. */
    HELD_MS = 1000,       /* for which a long round keeps its writes, to put them in order */
    FIRST_RETRY_MS = 250,
    LONGEST_RETRY_MS = 5000,
    DAY_MS = 24 * 60 * 60 * 1000,
    FUTURE_DAYS = 3650, /* a later timestamp is not a time in milliseconds */
};

typedef struct {
    Bytes start, stop;
    gint64 due;
} Range;

struct Follow {
    const Context *context;
    Sink *sink;
    const Reader *reader; /* of the first rows */
    Scan asked;           /* the command's own */
    Scan sent;            /* what a round sends, in each range */
    GArray *ranges;
    GArray *shared_columns; /* of Bytes: those that all the records of a wide row need */
    gint64 last_timestamp;
    SeenCells *seen;
    Writes *writes;
    gboolean has_begun, has_warned;
    gboolean gives_writes; /* they are being handed out, so none may be added */

    Rounds rounds;
    Round round;
    Span period;    /* of this round */
    Cursor *cursor; /* NULL between rounds */
    gint64 cost;    /* of this round so far, in microseconds */
    gint64 next_round;
    GString *old_column; /* the rest of its versions in this row were there before the start */

    gint64 tried_at;   /* when the last pause ended */
    gint64 failed_for; /* since the last whole round */
    gint64 retry_pause;
};

gboolean follow_is_asked(const Request *request)
{
    return OPTIONS_OF(request, FollowOptions)->follow;
}

gboolean follow_check_options(const Request *request, ChosenCells *chosen, GError **error)
{
    const ReadOptions *options = OPTIONS_OF(request, ReadOptions);
    Span *written = chosen->has_period ? &chosen->period : NULL;
    gint64 now = calendar_now();
    if (!follow_is_asked(request))
        return TRUE;
    if (request->shared.output)
        return user_fail(error, "--follow never ends, so it cannot be used with --output; redirect "
                                "the output with > or | tee");
    if (job_takes(request->job, "reverse") &&
        request_as_typed(request, request_find_option(request, "reverse")))
        return user_fail(error, "--follow shows new rows in the order of their writes, so it "
                                "cannot be used with --reverse");
    if (options->index || options->index_only)
        return user_fail(error, "--follow watches ranges of keys, so it cannot use an index");
    if (chosen->filter_needs.state != FILTER_HAS_NO_STATE)
        return user_fail(error, "--follow cannot use a filter that depends on earlier rows, such "
                                "as PageFilter or WHILE; use --limit or --stop");
    if (written && written->last < now - 1000)
        return user_fail(error, "the period of --written is over, so --follow would show nothing "
                                "new; leave out its end, as in 2h or 03:10..");
    if (written && written->last <= now)
        written->last = G_MAXINT64 - 1;
    return TRUE;
}

static void fetch_names(const Follow *follow, const Page *page)
{
    const Context *context = follow->context;
    g_autoptr(GArray) keys = context->scheme && context->scheme->names ? page_keys(page) : NULL;
    if (keys)
        context_fetch_names(context, keys, follow->sink);
}

static void note_first_rows(const CursorOptions *options, const Page *page)
{
    Follow *follow = ((const Reader *)options)->watcher;
    Clocks now = clocks_now();
    for (guint i = 0; i < page->rows->len; i++) {
        const Row *row = page_row(page, i);
        for (const Cell *cell = row->cells; cell < row->cells + row->cell_count; cell++) {
            if (cell->timestamp > follow->last_timestamp)
                continue;
            rounds_saw(&follow->rounds, cell->timestamp, FALSE, now);
            seen_cells_add(follow->seen, row->key, cell, TRUE);
        }
    }
    seen_cells_forget_before(follow->seen, rounds_oldest(&follow->rounds));
    fetch_names(follow, page);
}

/* A wide row holds many records, so a write brings only the cells that they share. */
static void choose_added_cells(Follow *follow, const Scheme *schemes, const GArray *conditions,
                               WritesOptions *options)
{
    gboolean is_wide = FALSE;
    for (const Scheme *scheme = schemes; scheme; scheme = scheme->next) {
        is_wide |= scheme->series.family || cell_name_fields(scheme);
        for (guint i = 0; i < scheme->columns->len; i++) {
            const Expr *name = g_array_index(scheme->columns, Column, i).name;
            if (expr_is_constant(name))
                g_array_append_vals(follow->shared_columns, &name->domain.first, 1);
        }
    }
    for (guint i = 0; conditions && i < conditions->len; i++)
        g_array_append_vals(follow->shared_columns,
                            &g_array_index(conditions, ColumnCondition, i).column, 1);
    options->added = is_wide && follow->shared_columns->len ? follow->shared_columns : NULL;
    options->adds_cells = schemes && !follow->asked.lengths_only && (!is_wide || options->added);
}

Follow *follow_new(Reader *reader, const Scan *scan, const Scheme *scheme, const GArray *conditions)
{
    const Context *context = reader->context;
    Source *source = context->source;
    Clocks now = clocks_now();
    Follow *follow = g_new(Follow, 1);
    *follow = (Follow){context,
                       reader->sink,
                       reader,
                       .asked = *scan,
                       .sent = *scan,
                       .ranges = g_array_new(FALSE, FALSE, sizeof(Range)),
                       .shared_columns = g_array_new(FALSE, FALSE, sizeof(Bytes)),
                       .last_timestamp = MIN(now.wall + (gint64)FUTURE_DAYS * DAY_MS,
                                             scan->written ? scan->written->last : G_MAXINT64),
                       .rounds = rounds_start(now),
                       .old_column = g_string_new(NULL)};
    /* Where the older cells come too, they come without their values. */
    WritesOptions options = {source, context->cancellable, &follow->asked,
                             .lacks_values = !source_can(source, SOURCE_SELECTS_BY_TIME) &&
                                             !scan->lengths_only && !scan->typed_filter};
    choose_added_cells(follow, scheme, conditions, &options);
    follow->writes = writes_new(options);
    follow->sent.written = &follow->period;
    follow->sent.lengths_only |= options.lacks_values;
    follow->sent.batch = scan->typed_filter || scan->raw ? 0 : SCAN_PART_CELLS;
    /* A filter that tests a whole row must not be given its old versions. */
    gboolean reads_versions = source_can(source, SOURCE_SCANS_VERSIONS) &&
                              scan->filter_needs.input != FILTER_READS_WHOLE_ROW;
    follow->sent.versions = reads_versions ? G_MAXINT32 : 0;
    follow->seen = seen_cells_new(REMEMBERED_CELLS, !follow->sent.lengths_only);
    seen_cells_forget_before(follow->seen, MAX(rounds_oldest(&follow->rounds),
                                               scan->written ? scan->written->first : 0));
    reader->sink->is_endless = TRUE;
    reader->watcher = follow;
    reader->options.taking_page = note_first_rows;
    return follow;
}

void follow_free(Follow *follow)
{
    g_clear_pointer(&follow->cursor, cursor_free);
    writes_free(follow->writes);
    seen_cells_free(follow->seen);
    g_array_unref(follow->ranges);
    g_array_unref(follow->shared_columns);
    g_string_free(follow->old_column, TRUE);
    g_free(follow);
}

void follow_add_range(Follow *follow, Bytes start, Bytes stop, gint64 due)
{
    g_array_append_vals(follow->ranges, &(Range){start, stop, due}, 1);
}

/* When the memory of cells is full, the oldest are forgotten, and are then no longer looked for. */
static gboolean check_memory(Follow *follow, GError **error)
{
    gint64 dropped = seen_cells_dropped_before(follow->seen);
    gint64 margin = follow->rounds.began[ROUND_MIDDLE].wall - dropped;
    if (margin < 0)
        return cluster_fail(
            error, ERROR_TOO_LARGE,
            "more than %s cells have very recent timestamps, so a write may be shown twice or "
            "missed. Follow fewer keys or columns, and check this machine's clock",
            format_count(REMEMBERED_CELLS).text);
    if (!follow->has_warned && margin < ROUNDS_LATEST_WRITE) {
        sink_finding(follow->sink, FINDING_WARN, "follow-margin",
                     "only the last %s cells are remembered, so a write that commits more than %s "
                     "late can be missed; follow fewer keys or columns",
                     format_count(REMEMBERED_CELLS).text, format_duration(margin).text);
        follow->has_warned = TRUE;
    }
    return TRUE;
}

/* It asks each second whether the rows are still wanted. */
static gboolean wait_for_round(const Follow *follow, GError **error)
{
    while (sink_await_rows(follow->sink, error)) {
        gint64 left = follow->next_round - monotonic_ms();
        if (left <= 0)
            return TRUE;
        if (!cancellable_sleep_until(follow->context->cancellable,
                                     seconds_from_now((double)MIN(left, 1000) / 1000), error))
            break;
    }
    return FALSE;
}

/* `options` may be NULL. The caller owns the cursor. */
static Cursor *open_ranges(Follow *follow, const Round *round, const CursorOptions *options)
{
    const Context *context = follow->context;
    follow->period =
        (Span){MAX(round->first, seen_cells_oldest(follow->seen)), follow->last_timestamp};
    g_autoptr(GArray) scans = g_array_new(FALSE, FALSE, sizeof(CursorScan));
    for (guint i = 0; i < follow->ranges->len && follow->period.first <= follow->period.last; i++) {
        const Range *range = &g_array_index(follow->ranges, Range, i);
        CursorScan scan = {.scan = follow->sent};
        scan.scan.start = range->start;
        scan.scan.stop = range->stop;
        if (round->kind != ROUND_QUICK || range->due < round->began.wall + DAY_MS)
            g_array_append_val(scans, scan);
    }
    return cursor_new(context->source, scans, options, context->cancellable);
}

gboolean follow_note_recent_cells(Follow *follow, GError **error)
{
    Clocks now = clocks_now();
    const Round round = {ROUND_DEEP, now, now.wall - ROUNDS_LATEST_WRITE - CLOCK_ERROR};
    g_autoptr(Cursor) cursor = open_ranges(follow, &round, &follow->reader->options);
    GError *failure = NULL;
    while (cursor_next(cursor, &failure))
        continue;
    return call_succeeded(&failure, error);
}

static void begin_round(Follow *follow)
{
    follow->round = rounds_next(&follow->rounds, clocks_now());
    follow->cost = 0;
    follow->cursor = open_ranges(follow, &follow->round, NULL);
}

static void end_round(Follow *follow)
{
    g_clear_pointer(&follow->cursor, cursor_free);
    gint64 pause = rounds_finish(&follow->rounds, &follow->round, MAX(follow->cost, 0) / 1000);
    follow->next_round = monotonic_ms() + pause;
    if (follow->failed_for)
        sink_end_progress(follow->sink); /* and with it, a screen's note of the failure */
    follow->failed_for = 0;
    seen_cells_forget_before(follow->seen, rounds_oldest(&follow->rounds));
}

static void keep_new_cells(Follow *follow, const Row *row)
{
    Clocks now = clocks_now();
    if (!row->continued)
        g_string_truncate(follow->old_column, 0);
    for (guint i = 0; i < row->cell_count; i++) {
        const Cell *cell = &row->cells[i];
        if (bytes_equal(cell->column, bytes_of_string(follow->old_column)))
            continue;
        CellNews news = seen_cells_add(follow->seen, row->key, cell, FALSE);
        rounds_saw(&follow->rounds, cell->timestamp, news == CELL_IS_NEW, now);
        if (news == CELL_WAS_THERE)
            bytes_append(g_string_truncate(follow->old_column, 0), cell->column);
        else if (news == CELL_IS_NEW)
            writes_add(follow->writes, row->key, cell);
    }
}

/* The time that --rate makes it wait is no cost to the cluster. */
static const Row *read_row(Follow *follow, GError **error)
{
    guint64 rate = follow->context->request->shared.rate;
    gint64 began = g_get_monotonic_time();
    const Row *row = cursor_next(follow->cursor, error);
    follow->cost += g_get_monotonic_time() - began;
    if (row && rate)
        follow->cost -= (gint64)(G_USEC_PER_SEC / rate);
    return row;
}

/* Goes on with the round until it ends, or until it has writes that should not wait longer. */
static gboolean read_writes(Follow *follow, GError **error)
{
    gint64 show_at = monotonic_ms() + HELD_MS;
    GError *failure = NULL;
    for (const Row *row; (row = read_row(follow, &failure));) {
        keep_new_cells(follow, row);
        gsize size = writes_size(follow->writes);
        if (size > 2 * (gsize)HELD_BYTES ||
            (size && !row->continues && (size > HELD_BYTES || monotonic_ms() > show_at)))
            return TRUE;
    }
    if (!call_succeeded(&failure, error) || !check_memory(follow, error))
        return FALSE;
    end_round(follow);
    return TRUE;
}

/* Drops the round. The next one reads the same time again, so nothing is lost. FALSE if the
 * failure, which it takes, is not temporary or has lasted too long. */
static gboolean plan_retry(Follow *follow, GError *failure, GError **error)
{
    gint64 now = monotonic_ms();
    g_clear_pointer(&follow->cursor, cursor_free);
    follow->retry_pause =
        follow->failed_for ? MIN(2 * follow->retry_pause, LONGEST_RETRY_MS) : FIRST_RETRY_MS;
    follow->next_round = now + follow->retry_pause;
    /* A long round may have worked for most of its time. */
    gint64 timeout = (gint64)(follow->context->request->shared.timeout * 1000);
    follow->failed_for += MIN(now - follow->tried_at, 2 * timeout) + follow->retry_pause;
    double seconds = (double)follow->failed_for / 1000;
    if (!(error_is_transient(failure) || error_is(failure, ERROR_UNASSIGNED)) ||
        seconds > connection_patience(follow->context->request))
        return call_succeeded(&failure, error);
    reader_report_retry(follow->sink, failure, (double)follow->retry_pause / 1000);
    g_error_free(failure);
    return TRUE;
}

static void say_what_is_not_seen(const Follow *follow)
{
    const Source *source = follow->context->source;
    g_autofree char *cost = source_can(source, SOURCE_SELECTS_BY_TIME)
                                ? g_strdup("")
                                : g_strdup_printf(", and %s reads the whole range in each round",
                                                  source_service(source));
    sink_finding(follow->sink, FINDING_NOTE, "following",
                 "--follow cannot see a writer that sets its own timestamps%s", cost);
}

static const Row *with_names(const Follow *follow, const Row *write)
{
    g_autoptr(Page) page = page_new();
    page_add_row(page, write->key);
    fetch_names(follow, page);
    return write;
}

static gboolean is_over(const Follow *follow)
{
    guint64 limit = OPTIONS_OF(follow->context->request, ReadOptions)->limit;
    return (limit && follow->sink->row_count >= limit) ||
           (!follow->gives_writes && rounds_oldest(&follow->rounds) > follow->last_timestamp);
}

const Row *follow_next(Follow *follow, GError **error)
{
    if (!follow->has_begun && !is_over(follow))
        say_what_is_not_seen(follow);
    follow->has_begun = TRUE;
    while (!is_over(follow)) {
        GError *failure = NULL;
        const Row *write = follow->gives_writes ? writes_next(follow->writes, &failure) : NULL;
        if (write)
            return with_names(follow, write);
        follow->gives_writes = failure != NULL;
        if ((failure && !plan_retry(follow, g_steal_pointer(&failure), error)) ||
            !check_memory(follow, error) || !wait_for_round(follow, error))
            return NULL;
        follow->tried_at = monotonic_ms();
        if (follow->gives_writes)
            continue;
        if (!follow->cursor)
            begin_round(follow);
        if (!read_writes(follow, &failure) && !plan_retry(follow, failure, error))
            return NULL;
        follow->gives_writes = TRUE;
    }
    return NULL;
}
