#include "tui/feed.h"

enum {
    WINDOW = 10000,
    READ_AHEAD = 400,
};

static Run *start(const Feed *feed, RunOptions options)
{
    g_auto(Context) context = workspace_copy_context(&feed->base, feed->request);
    return run_start(&context, &options);
}

static void read_from(Feed *feed, guint64 row, guint64 wanted)
{
    g_clear_pointer(&feed->reader, run_free);
    feed->reader = start(feed, (RunOptions){.skip = row, .wanted = wanted});
}

static void empty_window(Feed *feed, guint64 first)
{
    feed->first = first;
    g_ptr_array_set_size(feed->list->items, 0);
    list_refresh(feed->list);
}

void feed_stop(Feed *feed)
{
    g_clear_pointer(&feed->census, run_free);
    g_clear_pointer(&feed->reader, run_free);
}

void feed_reload(Feed *feed, Ledger *ledger)
{
    guint64 reach = feed->first ? 0 : feed->list->items->len;
    feed_stop(feed);
    empty_window(feed, 0);
    feed->to_end = FALSE;
    if (ledger)
        feed->census = start(feed, (RunOptions){.ledger = ledger, .wanted = WINDOW});
    else
        read_from(feed, 0, MAX(reach, READ_AHEAD));
}

Feed *feed_new(const Workspace *workspace, Request *request, Ledger *ledger)
{
    Feed *feed = g_new0(Feed, 1);
    feed->list = list_new();
    feed->request = request;
    feed->base = workspace_context_for(workspace, request);
    feed_reload(feed, ledger);
    return feed;
}

void feed_free(Feed *feed)
{
    feed_stop(feed);
    context_clear(&feed->base);
    request_free(feed->request);
    list_free(feed->list);
    g_free(feed);
}

const RunReport *feed_report(const Feed *feed)
{
    return run_report(feed->census ? feed->census : feed->reader);
}

/* How many rows the cursor needs to have been read. */
static guint64 rows_needed(const Feed *feed)
{
    const List *list = feed->list;
    if (list_is_rearranged(list))
        return feed->first + WINDOW;
    return feed->to_end ? G_MAXUINT64 : feed->first + list->cursor + READ_AHEAD;
}

static gboolean is_reading(const Run *run)
{
    return run && !run_report(run)->finished && !run_report(run)->waiting;
}

/* There is no going back in a job, so earlier rows are reached by running it again. */
static void follow_cursor(Feed *feed)
{
    guint64 end = feed->first + feed->list->items->len;
    if (feed->first && end > feed->first && feed->list->cursor == 0 && !is_reading(feed->reader) &&
        !list_is_rearranged(feed->list)) {
        guint64 row = feed->first;
        empty_window(feed, row - MIN(row, WINDOW / 2));
        read_from(feed, feed->first, row + READ_AHEAD);
    } else if (feed->reader && rows_needed(feed) > end) {
        if (run_report(feed->reader)->waiting)
            run_want(feed->reader, MAX(rows_needed(feed), end + READ_AHEAD));
    } else if (!feed->reader && rows_needed(feed) > end && feed_report(feed)->rows > end) {
        read_from(feed, end, rows_needed(feed));
    }
}

gboolean feed_update(Feed *feed)
{
    List *list = feed->list;
    gboolean changed = feed->census && run_collect(feed->census, feed->reader ? NULL : list);
    changed |= feed->reader && run_collect(feed->reader, list);
    if (list->items->len > WINDOW) {
        guint excess = list->items->len - WINDOW;
        g_ptr_array_remove_range(list->items, 0, excess);
        feed->first += excess;
    }
    if (changed)
        list_refresh(list);
    if (feed->to_end && !list_is_rearranged(list))
        list_act(list, ACTION_LAST);
    follow_cursor(feed);
    return changed;
}

gboolean feed_is_busy(const Feed *feed)
{
    return is_reading(feed->census) || is_reading(feed->reader);
}

void feed_cancel(Feed *feed)
{
    if (feed->census)
        run_cancel(feed->census);
    if (feed->reader)
        run_cancel(feed->reader);
}

gboolean feed_act(Feed *feed, Action action)
{
    if (!list_act(feed->list, action))
        return FALSE;
    if (feed->to_end && action != ACTION_LAST && feed->reader)
        run_want(feed->reader, 0);
    feed->to_end = action == ACTION_LAST;
    if (action == ACTION_FIRST && feed->first && !list_is_rearranged(feed->list)) {
        list_set_anchor(feed->list, NULL);
        empty_window(feed, 0);
        read_from(feed, 0, READ_AHEAD);
    }
    return TRUE;
}

/* The run whose end matters: a failure to read further on must show too. */
static const RunReport *outcome(const Feed *feed)
{
    const RunReport *further = feed->reader ? run_report(feed->reader) : NULL;
    return further && further->failed ? further : feed_report(feed);
}

static const char *state_of(const RunReport *report, Style *style)
{
    *style = STYLE_WARN;
    if (!report->finished && report->trouble->len)
        return "trying again...";
    if (!report->finished) {
        *style = STYLE_PLAIN;
        return report->waiting ? "more below" : *report->progress ? report->progress : "reading...";
    }
    if (report->status == JOB_CANCELLED)
        return "cancelled";
    if (report->failed) {
        *style = STYLE_BAD;
        return report->rows ? "then failed" : "failed";
    }
    if (report->limited || report->status == JOB_PARTIAL)
        return report->limited ? "cut off" : "incomplete";
    *style = STYLE_GOOD;
    return "complete";
}

char *feed_status(const Feed *feed, Style *style)
{
    const RunReport *report = outcome(feed);
    const List *list = feed->list;
    const char *noun = feed->request->job->noun ? feed->request->job->noun : "row";
    GString *text = g_string_new(NULL);
    if (report->rows)
        g_string_printf(text, "%" G_GUINT64_FORMAT " %s%s, ", report->rows, noun,
                        report->rows == 1 ? "" : "s");
    else if (report->finished && !report->failed && !request_option(feed->request, "output"))
        g_string_printf(text, "no %ss, ", noun);
    g_string_append(text, state_of(report, style));
    if (report->finished && !report->failed)
        g_string_append_printf(text, ", %" G_GINT64_FORMAT " ms",
                               (report->microseconds + 999) / 1000);
    list_append_filter(list, text);
    if (list_is_rearranged(list) && (report->waiting || report->rows > list->items->len))
        g_string_append_printf(text, ", among %u held", list->items->len);
    text->str[0] = g_ascii_toupper(text->str[0]);
    return g_string_free(text, FALSE);
}

const char *feed_findings(const Feed *feed, Style *style)
{
    const RunReport *report = outcome(feed);
    if (!report->finished && report->trouble->len) {
        *style = STYLE_WARN;
        return report->trouble->str;
    }
    *style = report->failed ? STYLE_BAD : report->worst > FINDING_NOTE ? STYLE_WARN : STYLE_PLAIN;
    return report->findings->str;
}
