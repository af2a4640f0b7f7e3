#include "tui/views/results/results.h"

#include "base/escape.h"
#include "jobs/commands/commands.h"
#include "tui/state/app.h"
#include "tui/state/item_values.h"
#include "tui/views/panes/rows_pane.h"
#include "tui/views/row/row.h"

typedef struct {
    View view;
    JobRows *rows;
    Request *place;     /* the options that it passes on to what is opened from it */
    gboolean settled;   /* the job had ended at the last update */
    guint64 wanted_row; /* the cursor is on its way there; 0 if it is not */
} Results;

static Request *request_at(const Job *job, const Request *from)
{
    Request *request = job_request(job);
    for (const char *const *name = FOLLOW_UP_OPTIONS; from && *name; name++)
        request_inherit(request, from, request_find_option(from, *name));
    if (from)
        request_inherit_all(request, from, CONNECTION_OPTIONS);
    return request;
}

static gboolean is_elsewhere(const Request *request)
{
    return request->shared.connect || request->shared.table;
}

Request *results_place(const App *app, const char *table)
{
    Request *request = job_request(NULL);
    if (g_strcmp0(table, app->workspace->context.table) != 0)
        request_set_option(request, "table", table);
    return request;
}

void results_open_range(App *app, const Request *from, Bytes start, Bytes stop, const char *title)
{
    g_autofree char *first = escape(start, ESCAPE_KEY);
    g_autofree char *end = escape(stop, ESCAPE_KEY);
    Request *request = request_at(&SCAN_JOB, from);
    g_autoptr(GError) error = NULL;
    if (!request_add_option(request, "start", first, &error) ||
        !request_add_option(request, "stop", end, &error)) {
        app_say(app, STYLE_BAD, "%s", error->message);
        request_free(request);
        return;
    }
    /* The first and last regions are open-ended, and the view reads only what it shows. */
    request_set_option(request, "full-scan", "");
    if (!is_elsewhere(request) && app->workspace->context.fit.verdict >= FIT_MOST)
        request_set_option(request, "decode", "");
    app_push(app, results_new(app, request, title));
}

void results_open_row(App *app, const Request *from, Bytes row)
{
    g_autofree char *key = escape(row, ESCAPE_KEY);
    Request *request = request_at(&GET_JOB, from);
    request_add_argument(request, key);
    app_push(app, results_new(app, request, "row"));
}

static void open_table(App *app, const Request *from, const char *name)
{
    g_autofree char *table = g_strdup(name);
    if (table && !(from && from->shared.connect) && app_may_close_views(app))
        app_open_table(app, table); /* which may close the view that `name` is from */
}

void results_open_finding(App *app, const Request *from, const char *table, Bytes key,
                          gint64 region)
{
    g_autoptr(Request) place = request_at(NULL, from);
    if (place->shared.connect || g_strcmp0(table, app->workspace->context.table) != 0) {
        request_remove_option(place, "table");
        request_set_option(place, "table", table);
    }
    if (key.length) {
        results_open_row(app, place, key);
    } else if (region >= 0) {
        g_autofree char *title = g_strconcat("regions of ", table, NULL);
        View *regions = results_new(app, request_at(&REGIONS_JOB, place), title);
        ((Results *)regions)->wanted_row = (guint64)region;
        app_push(app, regions);
    } else {
        open_table(app, place, table);
    }
}

static void open_finding(const Results *results, const ListItem *item)
{
    const char *table = item_value(item, "table").bytes.data;
    Datum region = item_value(item, "region");
    if (table)
        results_open_finding(results->view.app, results->place, table,
                             item_value(item, "key").bytes,
                             region.type == DATUM_NUMBER ? region.number : -1);
}

/* Whether the answer is a scheme for a table of the open cluster. */
static gboolean has_scheme_to_use(const Results *results)
{
    const JobRows *rows = results->rows;
    return rows->request->job == &DETECT_JOB && rows->list->items->len &&
           !job_rows_option(rows, "keys") && !results->place->shared.connect;
}

static void draw(View *view, Rect area)
{
    JobRows *rows = ((Results *)view)->rows;
    list_fit_columns(rows->list, area.width);
    g_autofree char *hidden = list_hidden_cells(rows->list);
    view_draw_note(&area, STYLE_FAINT, hidden);
    if (has_scheme_to_use((Results *)view))
        view_draw_note(&area, STYLE_KEY, "Enter saves this scheme, and opens the table with it.");
    rows_pane_draw(rows, area, TRUE);
}

static void use_detected(const Results *results)
{
    Datum scheme = item_value(results->rows->list->items->pdata[0], "text");
    g_autofree char *text = g_strconcat(scheme.bytes.data, "\n", NULL);
    if (text && app_may_close_views(results->view.app))
        app_use_scheme(results->view.app, results->place->shared.table, text);
}

/* An extra row of `diff` is only in the other table. */
static void open_extra_row(const Results *results, Bytes key)
{
    const char *table = job_rows_option(results->rows, "to-table");
    if (!table || job_rows_option(results->rows, "to")) {
        app_say(results->view.app, STYLE_PLAIN, "This row is only in the other cluster.");
        return;
    }
    g_autoptr(Request) place = request_at(NULL, results->place);
    const char *const own[] = {"table", "scheme", "set"};
    for (gsize i = 0; i < G_N_ELEMENTS(own); i++)
        request_remove_option(place, own[i]);
    request_set_option(place, "table", table);
    results_open_row(results->view.app, place, key);
}

static void open_selected(Results *results)
{
    App *app = results->view.app;
    const ListItem *item = list_selected(results->rows->list);
    const Job *job = results->rows->request->job;
    if (has_scheme_to_use(results)) {
        use_detected(results);
        return;
    }
    if (!item || job_rows_report(results->rows)->bare || job == &PROBE_JOB)
        return;
    const char *name = item_value(item, job->columns->name).bytes.data;
    Datum key = item_value(item, "key");
    Datum start = item_value(item, "start");
    Datum stop = item_value(item, job == &REGIONS_JOB ? "end" : "stop");
    if (job == &TABLES_JOB || job == &CREATE_JOB || job == &INDEX_JOB) {
        open_table(app, results->place, name);
    } else if (job == &HEALTH_JOB) {
        open_finding(results, item);
    } else if (job == &SCHEMES_JOB && name) {
        Request *request = job_request(job);
        request_add_argument(request, name);
        app_push(app, results_new(app, request, name));
    } else if (key.type == DATUM_KEY) {
        results_open_row(app, results->place, key.bytes);
    } else if (job == &DIFF_JOB) {
        open_extra_row(results, item_value(item, "to_key").bytes);
    } else if (start.type == DATUM_KEY && stop.type == DATUM_KEY) {
        results_open_range(app, results->place, start.bytes, stop.bytes, "rows");
    }
}

/* A command that writes to a table or a file runs only when it is typed. */
static void reload(Results *results)
{
    if (!job_rows_reload(results->rows, NULL))
        app_say(results->view.app, STYLE_PLAIN,
                "This command writes, so r does not repeat it. To run it again, press : and Up.");
}

static void read_only_prefix(View *view, const char *line)
{
    rows_pane_set_prefix(((Results *)view)->rows, view->app, line);
}

static gboolean offers(const View *view, Action action)
{
    const JobRows *rows = ((const Results *)view)->rows;
    const Job *job = rows->request->job;
    if (action == ACTION_QUALIFIER)
        return job_takes(job, "column-prefix") && !rows->writes;
    if (action == ACTION_RELOAD)
        return !rows->writes;
    return action != ACTION_OPEN || (job != &BILL_JOB && job != &COPY_JOB);
}

static gboolean act(View *view, Action action)
{
    Results *results = (Results *)view;
    results->wanted_row = 0;
    if (action == ACTION_OPEN)
        open_selected(results);
    else if (action == ACTION_QUALIFIER && offers(view, action))
        rows_pane_ask_prefix(results->rows, view->app);
    else if (action == ACTION_RELOAD)
        reload(results);
    else if (action == ACTION_BACK)
        return job_rows_cancel(results->rows);
    else
        return job_rows_act(results->rows, action);
    return TRUE;
}

/* Rows are read only a little past the cursor, so it goes there in steps. */
static void go_to_wanted_row(Results *results)
{
    JobRows *rows = results->rows;
    guint64 end = rows->first + rows->list->items->len;
    if (results->wanted_row == 0 || end == 0)
        return;
    list_select(rows->list, MIN(results->wanted_row, end - 1));
    if (results->wanted_row < end)
        results->wanted_row = 0;
    job_rows_update(rows);
}

static gboolean update(View *view)
{
    Results *results = (Results *)view;
    JobRows *rows = results->rows;
    job_rows_follow_types(rows, view->app->workspace);
    job_rows_update(rows);
    go_to_wanted_row(results);
    gboolean busy = job_rows_is_busy(rows);
    /* Only the selected finding is shown in full, so the first bad one is selected. */
    if (!busy && !results->settled && rows->request->job->columns == FINDING_COLUMNS &&
        rows->list->cursor == 0)
        list_select(rows->list, job_rows_report(rows)->first_fault);
    results->settled = !busy;
    return busy;
}

static gboolean is_writing(View *view)
{
    JobRows *rows = ((Results *)view)->rows;
    job_rows_update(rows); /* a view is not updated while another covers it */
    const RunReport *report = job_rows_report(rows);
    /* A command that has reported nothing may be waiting for its input, such as a pipe. */
    gboolean has_begun = *report->progress || report->findings->len;
    return rows->writes && has_begun && !report->cancelling && job_rows_is_busy(rows);
}

static List *rows_of(View *view)
{
    return ((Results *)view)->rows->list;
}

static void clear(View *view)
{
    job_rows_free(((Results *)view)->rows);
    request_free(((Results *)view)->place);
}

static const ViewOps RESULTS_OPS = {
    .draw = draw,
    .list = rows_of,
    .clear = clear,

    .update = update,
    .act = act,
    .answer = read_only_prefix,
    .offers = offers,
    .is_writing = is_writing,
};

/* Such keys are hard to read, so their fields are more useful. */
static gboolean has_binary_keys(const App *app)
{
    const RowSample *sample = app->workspace->context.sample;
    Bytes key = sample && sample->rows->rows->len ? page_row(sample->rows, 0)->key : BYTES_NONE;
    for (gsize i = 0; i < key.length; i++)
        if (!escape_is_plain(key.data[i]))
            return TRUE;
    return FALSE;
}

View *results_new(App *app, Request *request, const char *title)
{
    static const ViewKey keys[] = {{ACTION_OPEN, .word = "open"},
                                   {ACTION_BACK, .word = "back"},
                                   LIST_KEYS,
                                   {ACTION_COPY, "copy", "copy the selected line"},
                                   {ACTION_RELOAD, .word = "reload"},
                                   {ACTION_QUALIFIER, .word = "qualifier"},
                                   {ACTION_NEXT_VIEW, .word = "view"},
                                   {0}};
    if (row_view_takes(request))
        return row_view_new(app, request, title);
    Results *results = g_new0(Results, 1);
    results->view = (View){&RESULTS_OPS, app, g_strdup(title), keys, .request = request};
    results->place = request_at(NULL, request);
    results->rows = job_rows_new(
        app->workspace, request,
        (JobRowsOptions){.hides_key = has_binary_keys(app) && request->job == &SCAN_JOB});
    return &results->view;
}
