#include "tui/state/job_rows.h"

enum {
    WINDOW = 10000,
    READ_AHEAD = 400,
};

static Run *start(const Feed *feed, RunOptions options)
{
    g_auto(Context) context = workspace_copy_context(&feed->base, feed->request);
    options.types = (const char *const *)feed->types;
    options.hides_key = feed->hides_key;
    options.keeps_cells = feed->keeps_cells;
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

static void stop_runs(Feed *feed)
{
    g_clear_pointer(&feed->totals, run_free);
    g_clear_pointer(&feed->reader, run_free);
}

void feed_reload(Feed *feed, Bill *bill)
{
    guint64 reach = feed->first ? 0 : feed->list->items->len;
    stop_runs(feed);
    empty_window(feed, 0);
    feed->to_end = FALSE;
    if (bill)
        feed->totals = start(feed, (RunOptions){.bill = bill, .wanted = WINDOW});
    else
        read_from(feed, 0, MAX(reach, READ_AHEAD));
}

/* A file gets exactly what the command line would write, so no types are added for it. */
static gboolean takes_types(const Request *request)
{
    return job_takes(request->job, "as") && !request->shared.output;
}

static void choose_types(Feed *feed, const Workspace *workspace)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autoptr(GString) word = g_string_new(NULL);
    const GPtrArray *chosen = workspace->types->items;
    if (feed->guesses_types)
        g_strv_builder_add(builder, "auto");
    for (guint i = 0; feed->on_open_table && i < chosen->len; i++) {
        const TypeChoice *choice = chosen->pdata[i];
        g_autofree char *type = cell_type_name(choice->type);
        column_pattern_append(g_string_truncate(word, 0), choice->pattern);
        g_string_append_printf(word, "=%s", type);
        g_strv_builder_add(builder, word->str);
    }
    g_strfreev(feed->types);
    feed->types = g_strv_builder_end(builder);
    feed->types_version = workspace->types_version;
}

Feed *feed_new(const Workspace *workspace, Request *request, const FeedOptions *options)
{
    FeedOptions given = options ? *options : (FeedOptions){0};
    Feed *feed = g_new0(Feed, 1);
    feed->list = list_new();
    feed->request = request;
    feed->hides_key = given.hides_key;
    feed->keeps_cells = given.keeps_cells;
    feed->on_open_table = !request->shared.connect && !request->shared.table;
    feed->base = workspace_context_for(workspace, request);
    /* If the workspace's sample failed or was left out, the job takes none either. */
    gboolean may_sample = !given.hurries && (!feed->on_open_table || workspace->survey);
    feed->guesses_types = feed->base.sample || may_sample;
    feed->types_version = workspace->types_version;
    if (takes_types(request))
        choose_types(feed, workspace);
    feed_reload(feed, given.bill);
    return feed;
}

void feed_follow_types(Feed *feed, const Workspace *workspace)
{
    if (feed->types && feed->on_open_table && feed->types_version != workspace->types_version) {
        choose_types(feed, workspace);
        feed_reload(feed, NULL);
        /* With other types, the job may give other columns. */
        g_array_set_size(feed->list->columns, 0);
        feed->list->sort_column = -1;
    }
}

void feed_follow_sample(Feed *feed, const Workspace *workspace)
{
    if (feed->guesses_types || !feed->on_open_table || !workspace->context.sample)
        return;
    feed->guesses_types = TRUE;
    feed->base.sample = row_sample_ref(workspace->context.sample);
    choose_types(feed, workspace);
    feed_reload(feed, NULL);
}

const char *feed_option(const Feed *feed, const char *name)
{
    const char *const *texts =
        request_as_typed(feed->request, request_find_option(feed->request, name));
    return texts ? texts[g_strv_length((char **)texts) - 1] : NULL;
}

void feed_free(Feed *feed)
{
    stop_runs(feed);
    context_clear(&feed->base);
    request_free(feed->request);
    g_strfreev(feed->types);
    list_free(feed->list);
    g_free(feed);
}

const RunReport *feed_report(const Feed *feed)
{
    return run_report(feed->totals ? feed->totals : feed->reader);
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

/* A job cannot go backwards, so it is run again to reach earlier rows. */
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
    gboolean changed = feed->totals && run_collect(feed->totals, feed->reader ? NULL : list);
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
    return is_reading(feed->totals) || is_reading(feed->reader);
}

gboolean feed_cancel(Feed *feed)
{
    if (!feed_is_busy(feed) || feed_report(feed)->cancelling)
        return FALSE;
    if (feed->totals)
        run_cancel(feed->totals);
    if (feed->reader)
        run_cancel(feed->reader);
    return TRUE;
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
