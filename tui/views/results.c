#include "tui/views/results.h"

#include "keys/analysis/anatomy.h"
#include "tui/app.h"
#include "tui/prompts.h"
#include "tui/views/anatomy.h"

static const char *const PLACE_OPTIONS[] = {"connect", "table", "scheme", "set"};

typedef struct {
    View view;
    Feed *feed;
    Request *place; /* those of PLACE_OPTIONS and CONNECTION_OPTIONS that the request itself had */
    gboolean settled; /* the job had ended at the last update */
} Results;

static Request *request_at(const Job *job, const Request *from)
{
    Request *request = request_new(job);
    for (gsize i = 0; from && i < G_N_ELEMENTS(PLACE_OPTIONS); i++)
        request_inherit(request, from, PLACE_OPTIONS[i]);
    for (const JobOption *option = CONNECTION_OPTIONS; from && option->name; option++)
        request_inherit(request, from, option->name);
    return request;
}

static gboolean is_elsewhere(const Request *request)
{
    return request_option(request, "connect") || request_option(request, "table");
}

Request *results_place(const App *app, const char *table)
{
    Request *request = request_new(NULL);
    if (g_strcmp0(table, app->workspace->context.table) != 0)
        request_add_option(request, "table", table);
    return request;
}

void results_open_range(App *app, const Request *from, const char *start, const char *stop,
                        const char *title)
{
    Request *request = request_at(&SCAN_JOB, from);
    request_add_option(request, "start", start);
    request_add_option(request, "stop", stop);
    /* The first and last regions are open-ended, and the view reads only what it shows. */
    request_add_option(request, "full-scan", "");
    if (!is_elsewhere(request) && app->workspace->context.fit.verdict >= FIT_MOST)
        request_add_option(request, "decode", "");
    app_push(app, results_new(app, request, title));
}

void results_open_row(App *app, const Request *from, const char *key)
{
    Request *request = request_at(&GET_JOB, from);
    request_add_argument(request, key);
    app_push(app, results_new(app, request, key));
}

void results_draw_feed(Feed *feed, Rect area, gboolean focused)
{
    Style style = STYLE_PLAIN;
    g_autofree char *status = feed_status(feed, &style);
    const char *prefix = request_option(feed->request, "column-prefix");
    const char *view = request_option(feed->request, "as");
    g_autofree char *title =
        g_strconcat(status, view ? "; values as " : "", view ? view : "",
                    prefix ? "; qualifiers that begin with " : NULL, prefix, NULL);
    gboolean calm = style == STYLE_PLAIN || style == STYLE_GOOD;
    draw_title(rect_take_top(&area, 1), focused && calm ? STYLE_KEY : style, title);
    const char *findings = feed_findings(feed, &style);
    if (feed->list->items->len == 0) {
        draw_wrapped(view_inset(area), style, findings);
        return;
    }
    if (style != STYLE_PLAIN || feed_report(feed)->finished)
        view_draw_note(&area, style, findings);
    list_draw(feed->list, area, focused);
}

static void draw(View *view, Rect area)
{
    Feed *feed = ((Results *)view)->feed;
    if (feed->request->job == &GET_JOB)
        anatomy_draw(feed, &area);
    list_fit_columns(feed->list, area.width);
    g_autofree char *hidden = list_hidden_cells(feed->list);
    view_draw_note(&area, STYLE_FAINT, hidden);
    if (feed->request->job == &DETECT_JOB && feed->list->items->len &&
        !request_option(feed->request, "keys"))
        view_draw_note(&area, STYLE_KEY, "Enter saves this scheme, and opens the table with it.");
    results_draw_feed(feed, area, TRUE);
}

static void use_detected(const Results *results)
{
    const GPtrArray *lines = results->feed->list->items;
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < lines->len; i++)
        g_string_append_printf(text, "%s\n", ((const ListItem *)lines->pdata[i])->cells[0]);
    if (!is_elsewhere(results->place) && !request_option(results->feed->request, "keys"))
        app_use_scheme(results->view.app, text->str);
}

static void open_selected(Results *results)
{
    App *app = results->view.app;
    const List *list = results->feed->list;
    const ListItem *item = list_selected(list);
    const Job *job = results->feed->request->job;
    if (item && job == &DETECT_JOB) {
        use_detected(results);
        return;
    }
    if (!item || feed_report(results->feed)->bare)
        return;
    const char *start = list_cell(list, item, "start");
    const char *stop = list_cell(list, item, job == &REGIONS_JOB ? "end" : "stop");
    if (job == &PROBE_JOB || job->columns == FINDING_COLUMNS)
        return;
    if ((job == &TABLES_JOB && !is_elsewhere(results->place)) ||
        ((job == &CREATE_JOB || job == &INDEX_JOB) && !request_option(results->place, "connect"))) {
        g_autofree char *table = g_strdup(item->cells[0]);
        app_open_table(app, table); /* which may close this view */
    } else if (job == &SCHEMES_JOB) {
        Request *request = request_new(job);
        request_add_argument(request, item->cells[0]);
        app_push(app, results_new(app, request, item->cells[0]));
    } else if (g_str_equal(list_column(list, 0)->title, "key")) {
        results_open_row(app, results->place, item->cells[0]);
    } else if (start && stop) {
        results_open_range(app, results->place, start, stop, "rows");
    }
}

/* NULL takes the option away. The job must not be running while its request changes. */
static void change_option(Feed *feed, const char *name, const char *value)
{
    feed_stop(feed);
    g_hash_table_remove(feed->request->options, name);
    if (value)
        request_add_option(feed->request, name, value);
    feed_reload(feed, NULL);
}

static void view_values_otherwise(Feed *feed)
{
    const char *present = request_option(feed->request, "as");
    change_option(feed, "as", !present ? "hex" : g_str_equal(present, "hex") ? "number" : NULL);
}

static void take_prefix(View *view, const char *line)
{
    change_option(((Results *)view)->feed, "column-prefix", *line ? line : NULL);
}

static gboolean act(View *view, Action action)
{
    Results *results = (Results *)view;
    if (action == ACTION_OPEN)
        open_selected(results);
    else if (action == ACTION_VALUE_VIEW && job_takes(results->feed->request->job, "as"))
        view_values_otherwise(results->feed);
    else if (action == ACTION_QUALIFIER && job_takes(results->feed->request->job, "column-prefix"))
        prompts_ask(view->app, " qualifier begins with> ",
                    request_option(results->feed->request, "column-prefix"));
    else if (action == ACTION_RELOAD)
        feed_reload(results->feed, NULL);
    else if (action == ACTION_BACK && feed_is_busy(results->feed))
        feed_cancel(results->feed);
    else
        return feed_act(results->feed, action);
    return TRUE;
}

/* Findings are too long for their lines, and the selected one is shown whole. */
static void select_first_fault(List *list)
{
    for (guint i = 0; i < list->items->len; i++) {
        const ListItem *item = list->items->pdata[i];
        if (g_str_equal(item->cells[0], sink_level_name(FINDING_WARN)) ||
            g_str_equal(item->cells[0], sink_level_name(FINDING_FAIL))) {
            list_select(list, i);
            return;
        }
    }
}

static gboolean update(View *view)
{
    Results *results = (Results *)view;
    Feed *feed = results->feed;
    feed_update(feed);
    gboolean busy = feed_is_busy(feed);
    if (!busy && !results->settled && feed->request->job->columns == FINDING_COLUMNS &&
        feed->list->cursor == 0)
        select_first_fault(feed->list);
    results->settled = !busy;
    return busy;
}

static List *rows_of(View *view)
{
    return ((Results *)view)->feed->list;
}

static void free_results(View *view)
{
    feed_free(((Results *)view)->feed);
    request_free(((Results *)view)->place);
    g_free(view->title);
    g_free(view);
}

static const ViewOps RESULTS_OPS = {
    .draw = draw,
    .list = rows_of,
    .free = free_results,

    .update = update,
    .act = act,
    .answer = take_prefix,
};

View *results_new(App *app, Request *request, const char *title)
{
    static const Action hints[] = {ACTION_OPEN,    ACTION_BACK,      ACTION_FILTER,
                                   ACTION_SORT,    ACTION_COPY,      ACTION_RELOAD,
                                   ACTION_COMMAND, ACTION_NEXT_VIEW, ACTION_NONE};
    static const Action cell_hints[] = {ACTION_BACK,   ACTION_VALUE_VIEW, ACTION_QUALIFIER,
                                        ACTION_FILTER, ACTION_COPY,       ACTION_SORT,
                                        ACTION_RELOAD, ACTION_COMMAND,    ACTION_NONE};
    const Action *shown = request->job == &GET_JOB    ? cell_hints
                          : request->job == &BILL_JOB ? hints + 1
                                                      : hints;
    Results *results = g_new(Results, 1);
    results->view = (View){&RESULTS_OPS, app, g_strdup(title), shown, FALSE};
    results->place = request_at(NULL, request);
    results->feed = feed_new(app->workspace, request, NULL);
    return &results->view;
}

View *tables_view_new(App *app)
{
    return results_new(app, request_new(&TABLES_JOB), "Tables");
}
