#include "tui/views/tables/tables.h"

#include "tui/state/app.h"
#include "tui/views/load/load.h"
#include "tui/views/results/results.h"
#include "tui/views/tables/findings_pane.h"
#include "tui/views/tables/table_lines.h"

enum {
    WATCHED_UNSEEN_MS = 60000, /* the rates are still there after a short look at another view */
    NOTICE_LINES = 2,
    FEWEST_TABLE_LINES = 3,
    MOST_USUAL_PANE_LINES = 14,
};

typedef struct {
    View view;
    TableChecks checks;
    Watch *watch; /* of all tables; may be NULL */
    Load *load;   /* may be NULL */
    gint64 seen;  /* when the view was last on the screen, in monotonic milliseconds */
    TableLines lines;
    FindingsPane pane;
    gboolean on_pane; /* the findings get the keys */
} TablesView;

static void fill_pane(TablesView *tables)
{
    const TableLine *line = table_lines_selected(&tables->lines);
    findings_pane_fill(&tables->pane, line ? line->table->name : NULL, line ? line->findings : NULL,
                       tables->checks.findings);
    tables->on_pane &= tables->pane.findings->len > 0;
}

/* The caller owns a reference. The Load view's watch is shared if it has all the tables. */
static Load *latest_load(TablesView *tables)
{
    const Workspace *workspace = tables->view.app->workspace;
    const Source *source = workspace->context.source;
    Watch *shared = workspace->monitor.watch;
    if (source->past)
        return load_ref(source->past->latest->load);
    if (shared && !watch_table(shared) && shared != tables->watch) {
        g_clear_pointer(&tables->watch, watch_unref);
        tables->watch = watch_ref(shared);
    }
    if (!tables->watch)
        tables->watch = context_start_watch(&workspace->context, NULL, NULL);
    return tables->watch ? watch_latest(tables->watch) : NULL;
}

static guint count_unserved(const Load *load)
{
    guint count = 0;
    for (guint place = 0; place < load->topology->places->len; place++)
        count +=
            load->regions[place].state == RATE_ABSENT || load->regions[place].state == RATE_SILENT;
    return count;
}

/* Whether a region has come, gone, opened or closed between the two. */
static gboolean regions_have_changed(const Load *before, const Load *now)
{
    return before && now &&
           (before->topology->places->len != now->topology->places->len ||
            count_unserved(before) != count_unserved(now));
}

static gboolean update(View *view)
{
    TablesView *tables = (TablesView *)view;
    const Workspace *workspace = view->app->workspace;
    if (!workspace->context.source)
        return workspace->state == WORKSPACE_OPENING;
    g_autoptr(Load) load = latest_load(tables);
    tables->seen = monotonic_ms();
    tables->checks.may_be_stale |= load != tables->load && regions_have_changed(tables->load, load);
    gboolean has_news = table_checks_update(&tables->checks, workspace);
    if (has_news || load != tables->load) {
        g_clear_pointer(&tables->load, load_unref);
        tables->load = g_steal_pointer(&load);
        table_lines_fill(&tables->lines, &tables->checks, tables->load);
    }
    if (has_news)
        list_remake_cells(tables->lines.list);
    fill_pane(tables);
    return FALSE;
}

/* Nothing is checked while the view is hidden, and a command may create a table meanwhile. */
static void follow_load(View *view)
{
    TablesView *tables = (TablesView *)view;
    if (app_view(view->app) == view)
        return;
    tables->checks.may_be_stale = TRUE;
    if (monotonic_ms() - tables->seen > WATCHED_UNSEEN_MS)
        g_clear_pointer(&tables->watch, watch_unref);
}

/* What concerns all the tables, or NULL. */
static const char *find_notice(const TablesView *tables, Style *style)
{
    const Workspace *workspace = tables->view.app->workspace;
    const Load *load = tables->load;
    *style = STYLE_BAD;
    if (!workspace->context.source)
        return workspace->problem;
    if (tables->checks.problem || !load)
        return tables->checks.problem;
    VerdictKind kind = load->verdict.kind;
    if (kind == VERDICT_HOT_SERVER || kind == VERDICT_STALLED || kind == VERDICT_SILENT)
        return load->verdict.text;
    *style = load->source ? STYLE_WARN : STYLE_FAINT;
    return load->problem ? load->verdict.text : NULL;
}

static void draw_summary(const TablesView *tables, Rect *area)
{
    const TableChecks *checks = &tables->checks;
    const Source *source = tables->view.app->workspace->context.source;
    guint count = tables->lines.lines->len;
    g_autoptr(GString) title = g_string_new("Tables");
    if (checks->tables)
        g_string_printf(title, "%s %s", format_count(count).text, plural(count, "table", "tables"));
    if (checks->findings)
        g_string_append_printf(title, ", %s with problems",
                               format_count(tables->lines.troubled).text);
    list_append_filter(tables->lines.list, title);
    if (source && source->past && tables->load)
        g_string_append_printf(title, "; saved %s", format_date(tables->load->now->time).text);
    else if (checks->whole)
        g_string_append(title, "; checking...");
    else if (checks->findings)
        g_string_append_printf(title, "; checked %s", format_clock(checks->checked).text);
    if (tables->load && !tables->load->problem)
        g_string_append(title, "; rates per second");
    draw_title(area, tables->on_pane ? STYLE_PLAIN : STYLE_KEY, "%s", title->str);
}

static gboolean can_sample(const TablesView *tables)
{
    const Source *source = tables->view.app->workspace->context.source;
    return source && source->reader && table_lines_selected(&tables->lines);
}

static void draw_pane_title(const TablesView *tables, const TableLine *line, Rect *area)
{
    const char *name = line->table->name;
    const SampledTable *sampled = table_checks_sampled(&tables->checks, name);
    guint count = line->findings->len;
    g_autoptr(GString) title = g_string_new(name);
    if (count)
        g_string_append_printf(title, ": %u %s", count, plural(count, "finding", "findings"));
    else if (tables->checks.findings)
        g_string_append(title, ": no problems found");
    list_append_filter(tables->pane.list, title);
    if (g_strcmp0(table_checks_sampling(&tables->checks), name) == 0)
        g_string_append(title, "; checking its rows...");
    else if (sampled)
        g_string_append_printf(title, "; rows checked %s", format_clock(sampled->time).text);
    else if (can_sample(tables))
        g_string_append(title, "; C checks its rows");
    draw_title(area, tables->on_pane ? STYLE_KEY : STYLE_PLAIN, "%s", title->str);
}

/* The pane keeps its size while the cursor goes through the tables, and grows when it is entered.
 */
static int count_table_lines(const TablesView *tables, Rect area)
{
    int pane = MIN(area.height * 2 / 5 + 1, MOST_USUAL_PANE_LINES);
    if (tables->on_pane)
        pane = MAX(pane, 1 + findings_pane_height(&tables->pane, area.width));
    return MIN(MAX(area.height - pane, FEWEST_TABLE_LINES), 1 + (int)tables->lines.lines->len);
}

static void draw(View *view, Rect area)
{
    TablesView *tables = (TablesView *)view;
    Style style = STYLE_PLAIN;
    const char *notice = find_notice(tables, &style);
    if (notice) {
        int lines = draw_wrapped_height(view_inset(area).width, notice);
        lines = tables->checks.tables ? MIN(lines, NOTICE_LINES) : lines;
        draw_wrapped(view_inset(rect_take_top(&area, lines)), style, notice);
    }
    draw_summary(tables, &area);
    table_lines_fit(&tables->lines, area.width);
    if (tables->lines.lines->len == 0)
        return;
    list_draw(tables->lines.list, rect_take_top(&area, count_table_lines(tables, area)),
              !tables->on_pane);
    const TableLine *line = table_lines_selected(&tables->lines);
    if (line)
        draw_pane_title(tables, line, &area);
    findings_pane_draw(&tables->pane, area, tables->on_pane);
}

/* Load then shows the same figures as this view, and can probe them. */
static void open_in_load(const TablesView *tables, const char *name, gint64 region)
{
    App *app = tables->view.app;
    Monitor *monitor = &app->workspace->monitor;
    if (tables->watch && monitor->watch != tables->watch)
        monitor_set_watch(monitor, watch_ref(tables->watch));
    if (monitor->replay)
        replay_go_to(monitor->replay, PAST_LATEST);
    monitor_update(monitor);
    const TopologyTable *table =
        monitor->load ? topology_table_named(monitor->load->topology, name) : NULL;
    if (!table)
        app_open_table(app, name);
    app_show_tab(app, TAB_LOAD);
    if (table)
        load_view_show_table(app->tabs[TAB_LOAD], table, region);
}

static void open_finding(const TablesView *tables, const HealthFinding *finding)
{
    App *app = tables->view.app;
    gint64 region = finding->regions->len ? (gint64)g_array_index(finding->regions, guint, 0) : -1;
    if (g_ptr_array_find(tables->lines.of_load, finding, NULL))
        open_in_load(tables, finding->table, region);
    else
        results_open_finding(app, NULL, tables->pane.table, bytes_of_string(finding->key), region);
}

static void reload(TablesView *tables)
{
    Workspace *workspace = tables->view.app->workspace;
    if (!workspace->context.source) {
        workspace_open(workspace, NULL);
        return;
    }
    table_checks_start(&tables->checks, workspace);
    if (tables->load && !tables->load->source && workspace->monitor.watch == tables->watch)
        workspace_watch(workspace, TRUE);
    else if (tables->load && !tables->load->source)
        g_clear_pointer(&tables->watch, watch_unref);
}

static gboolean copy_command(const TablesView *tables)
{
    const HealthFinding *finding = findings_pane_selected(&tables->pane);
    g_autofree char *command = finding ? health_finding_command(finding, G_MAXUINT) : NULL;
    if (!command || !*draw_whole_command(command))
        return FALSE;
    app_copy(tables->view.app, command);
    return TRUE;
}

static gboolean go_back(TablesView *tables)
{
    if (table_checks_cancel_sample(&tables->checks))
        return TRUE;
    gboolean was_on_pane = tables->on_pane;
    tables->on_pane = FALSE;
    return was_on_pane;
}

/* The order may change at any time, and the cursor must then stay on the table. */
static void hold_cursor(const TablesView *tables)
{
    list_set_anchor(tables->lines.list, tables->pane.table);
}

static gboolean act(View *view, Action action)
{
    TablesView *tables = (TablesView *)view;
    const Workspace *workspace = view->app->workspace;
    fill_pane(tables); /* several keys may come between two updates */
    const char *table = tables->pane.table;
    const HealthFinding *finding = findings_pane_selected(&tables->pane);
    if (action == ACTION_BACK)
        return go_back(tables);
    if (action == ACTION_COPY)
        return copy_command(tables);
    if (action == ACTION_RELOAD) {
        reload(tables);
    } else if (action == ACTION_LEFT || action == ACTION_RIGHT) {
        tables->on_pane = !tables->on_pane && finding;
        hold_cursor(tables);
    } else if (action == ACTION_OPEN && tables->on_pane && finding) {
        open_finding(tables, finding);
    } else if (action == ACTION_OPEN && table) {
        hold_cursor(tables);
        app_open_table(view->app, table);
    } else if (action == ACTION_CHECK && can_sample(tables)) {
        hold_cursor(tables);
        table_checks_start_sample(&tables->checks, workspace, table);
    } else if (action == ACTION_CHECK && table) {
        app_say(view->app, STYLE_PLAIN, "The rows cannot be checked: %s.",
                workspace->context.source->hints.why_no_rows);
    } else {
        return FALSE;
    }
    return TRUE;
}

static void click(View *view, int y, int x)
{
    TablesView *tables = (TablesView *)view;
    tables->on_pane = rect_contains(tables->pane.list->area, y, x);
    hold_cursor(tables);
    list_click(view_list(view), y, x);
}

static gboolean offers(const View *view, Action action)
{
    const TablesView *tables = (const TablesView *)view;
    const HealthFinding *finding = findings_pane_selected(&tables->pane);
    if (action == ACTION_CHECK)
        return can_sample(tables);
    if (action == ACTION_COPY)
        return finding && finding->commands->len;
    return action != ACTION_LEFT || finding;
}

static List *focused_list(View *view)
{
    const TablesView *tables = (const TablesView *)view;
    return tables->on_pane ? tables->pane.list : tables->lines.list;
}

static void clear(View *view)
{
    TablesView *tables = (TablesView *)view;
    findings_pane_clear(&tables->pane);
    table_lines_clear(&tables->lines);
    table_checks_clear(&tables->checks);
    g_clear_pointer(&tables->load, load_unref);
    g_clear_pointer(&tables->watch, watch_unref);
}

static const ViewOps TABLES_OPS = {
    .draw = draw,
    .list = focused_list,
    .clear = clear,
    .update = update,
    .act = act,
    .click = click,
    .offers = offers,
    .follow_load = follow_load,
};

View *tables_view_new(App *app)
{
    static const ViewKey keys[] = {
        {ACTION_OPEN, "open", "open the table, or the region or row that a finding is about"},
        {ACTION_LEFT, "findings", "go to the table's findings, or back to the tables"},
        {ACTION_COPY, "copy", "copy the finding's shell command; if it has none, copy the line"},
        {ACTION_NEXT_VIEW, .word = "view"},
        {ACTION_CHECK, "check rows", "check a sample of the selected table's rows"},
        LIST_KEYS,
        {ACTION_RELOAD, "reload", "check all the tables again now"},
        {0}};
    TablesView *tables = g_new0(TablesView, 1);
    tables->view = (View){&TABLES_OPS, app, g_strdup("Tables"), keys, .shows_time = TRUE};
    table_lines_init(&tables->lines);
    findings_pane_init(&tables->pane);
    return &tables->view;
}
