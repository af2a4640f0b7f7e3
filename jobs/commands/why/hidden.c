#include "jobs/commands/why/hidden.h"

#include "base/error.h"
#include "base/escape.h"
#include "base/format.h"

static gboolean can_read_markers(const WhySearch *search)
{
    return source_can(search->context->source, SOURCE_SCANS_RAW);
}

static Cursor *open_rows(WhySearch *search, gboolean with_hidden)
{
    g_autoptr(GArray) scans = g_array_new(FALSE, FALSE, sizeof(CursorScan));
    guint skipped = search->skipped; /* the check of the query's own rows counts them */
    why_add_query(search, &search->query->record, scans);
    search->skipped = skipped;
    for (guint i = 0; with_hidden && i < scans->len; i++) {
        Scan *scan = &g_array_index(scans, CursorScan, i).scan;
        scan->with_hidden = scan->lengths_only = TRUE;
        scan->raw = can_read_markers(search);
    }
    return why_open_cursor(search, scans, with_hidden);
}

/* A scan's range may hold other keys too. */
static gboolean key_fits_query(const WhySearch *search, Bytes key)
{
    Decoded decoded;
    const Scheme *scheme = decode_key_by_any(search->context->scheme, key, search->arena, &decoded);
    return scheme && decode_agrees(scheme, &decoded.record, &search->query->record);
}

static gboolean is_older_than_ttl(const TableInfo *info, const Row *row, gint64 now)
{
    for (const Cell *cell = row->cells; cell < row->cells + row->cell_count; cell++) {
        g_autofree char *name = escape(cell_family(cell), ESCAPE_VALUE);
        const Family *family = table_info_family(info, name);
        if (!family || family->ttl == FAMILY_TTL_FOREVER ||
            cell->timestamp >= now - (gint64)family->ttl * 1000)
            return FALSE;
    }
    return TRUE;
}

/* The newest timestamp of the row's markers, or else of its other cells; -1 if it has none. */
static gint64 newest_of(const Row *row, gboolean of_markers)
{
    gint64 newest = -1;
    for (const Cell *cell = row->cells; cell < row->cells + row->cell_count; cell++)
        if ((cell->kind != CELL_PUT) == of_markers)
            newest = MAX(newest, cell->timestamp);
    return newest;
}

static void add_row(const WhySearch *search, RowsOfKind *group, const Row *row, gint64 timestamp)
{
    if (group->count++ == 0 || timestamp > group->newest) {
        group->key = bytes_copy(search->arena, row->key);
        group->newest = timestamp;
    }
}

static void classify_row(const WhySearch *search, const TableInfo *info, const Row *row,
                         gboolean is_shown, HiddenRows *hidden)
{
    gint64 marker = newest_of(row, TRUE);
    gint64 put = newest_of(row, FALSE);
    odd_timestamps_add(&hidden->odd, row);
    if (marker >= 0)
        add_row(search, is_shown ? &hidden->partly_deleted : &hidden->deleted, row, marker);
    else if (is_shown)
        return;
    else if (is_older_than_ttl(info, row, calendar_now()))
        add_row(search, &hidden->expired, row, put);
    /* A gateway shows markers as puts. With the TTL ruled out, nothing else hides a row. */
    else if (!can_read_markers(search) && info->families->len)
        add_row(search, &hidden->deleted, row, put);
    else
        add_row(search, &hidden->unexplained, row, put);
}

gboolean why_find_hidden(WhySearch *search, const TableInfo *info, HiddenRows *hidden,
                         GError **error)
{
    g_autoptr(Cursor) stored = open_rows(search, TRUE);
    g_autoptr(Cursor) shown = open_rows(search, FALSE);
    GError *failure = NULL;
    const Row *next_shown = cursor_next(shown, &failure);
    guint read = 0;
    /* Both are in key order. */
    for (const Row *row; !failure && read < WHY_MOST_READ && (row = cursor_next(stored, &failure));
         read++) {
        while (next_shown && bytes_compare(next_shown->key, row->key) < 0)
            next_shown = cursor_next(shown, &failure);
        if (key_fits_query(search, row->key))
            classify_row(search, info, row, next_shown && bytes_equal(next_shown->key, row->key),
                         hidden);
    }
    if (read == WHY_MOST_READ) {
        search->is_partial = TRUE;
        sink_check(search->sink, FINDING_NOTE, "not-checked",
                   "only the first %s rows were checked for expiry and deletes",
                   format_count(read).text);
    }
    return call_succeeded(&failure, error);
}

/* "2 rows in this query's key range have `what`. The newest `cell` is on KEY, with the time T".
 * Without `cell`, it names a row and no time. The caller frees the result. */
static char *describe(const RowsOfKind *group, const char *what, const char *cell)
{
    g_autofree char *key = escape(group->key, ESCAPE_KEY);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s %s in this query's key range %s %s", format_count(group->count).text,
                    plural(group->count, "row", "rows"), plural(group->count, "has", "have"), what);
    if (cell) {
        g_string_append_printf(text, ". The newest %s is on '%s', with the time ", cell, key);
        timestamp_append(text, group->newest);
    } else {
        g_string_append_printf(text, ", such as '%s'", key);
    }
    return g_string_free(text, FALSE);
}

static gboolean has_ttl(const TableInfo *info)
{
    for (guint i = 0; i < info->families->len; i++)
        if (g_array_index(info->families, Family, i).ttl != FAMILY_TTL_FOREVER)
            return TRUE;
    return FALSE;
}

void why_report_expired(const WhySearch *search, const TableInfo *info, const HiddenRows *hidden)
{
    Sink *sink = search->sink;
    g_autofree char *retention = table_info_retention(info);
    const LiveRowsReport *phoenix = live_rows_report(search->live);
    if (phoenix->expired) {
        double count = (double)phoenix->expired;
        g_autoptr(GString) time = g_string_new(NULL);
        timestamp_append(time, phoenix->last_written);
        sink_check(sink, FINDING_WARN, "ttl",
                   "%s %s of this query %s expired: the TTL is %d s, and the last write was at %s. "
                   "Phoenix hides such rows, and `scan` shows them until a major compaction",
                   format_count(count).text, plural(count, "row", "rows"),
                   plural(count, "has", "have"), phoenix->ttl, time->str);
    } else if (hidden->expired.count) {
        g_autofree char *rows = describe(&hidden->expired, "expired", "cell");
        sink_check(sink, FINDING_WARN, "ttl", "%s, and %s", retention, rows);
    } else if (has_ttl(info)) {
        sink_check(sink, FINDING_NOTE, "ttl",
                   "%s. No expired row of this query is still stored. Rows that a flush or a "
                   "compaction has removed cannot be seen",
                   retention);
    } else {
        sink_check(sink, info->families->len ? FINDING_OK : FINDING_NOTE, "ttl", "%s", retention);
    }
    if (hidden->unexplained.count) {
        g_autofree char *rows =
            describe(&hidden->unexplained, "cells that HBase stores, but hides from scans", "cell");
        sink_check(sink, FINDING_WARN, "hidden-rows", "%s", rows);
    }
    odd_timestamps_report(&hidden->odd, sink, sink_check);
}

static void report_markers(const WhySearch *search, const RowsOfKind *group, const char *what)
{
    if (group->count == 0)
        return;
    g_autofree char *rows =
        describe(group, what, can_read_markers(search) ? "delete marker" : NULL);
    const char *more = "`scan --raw` shows what the markers hide";
    if (!can_read_markers(search))
        more = "With -c hbase+rpc://MASTER, `why` shows the time of the delete";
    else if (timestamp_is_in_future(group->newest, calendar_now()))
        more = "That is in the future, so puts at the server's time stay hidden until then";
    sink_check(search->sink, FINDING_WARN, "deletes", "%s. %s", rows, more);
}

void why_report_deleted(const WhySearch *search, const HiddenRows *hidden)
{
    report_markers(search, &hidden->deleted, "been deleted");
    report_markers(search, &hidden->partly_deleted, "both delete markers and live cells");
    if (hidden->deleted.count + hidden->partly_deleted.count)
        return;
    if (can_read_markers(search))
        sink_check(search->sink, FINDING_OK, "deletes",
                   "this query's key range has no delete markers. A delete from before the last "
                   "major compaction cannot be seen");
    else
        sink_check(search->sink, FINDING_NOTE, "deletes", "no row is known to be deleted%s",
                   source_service(search->context->source)
                       ? "; with -c hbase+rpc://MASTER, `why` sees every delete marker"
                       : "");
}

void hidden_rows_clear(HiddenRows *hidden)
{
    odd_timestamps_clear(&hidden->odd);
}
