#include "tui/views/load/load.h"

#include "jobs/monitoring/region_columns.h"
#include "tui/views/load/banner.h"
#include "tui/views/load/lines.h"
#include "tui/views/load/probe_pane.h"
#include "tui/views/results/results.h"

typedef struct {
    View view;
    LoadLines lines;
    guint64 version;  /* of the monitor, when the lines were filled */
    GHashTable *only; /* the encoded names of the regions to show; NULL for all */
    char *only_title;
    Grouping wider; /* what was shown before they were chosen */
    ProbePane *probe;
    guint64 probe_moment; /* in a recording, the replay's serial when the probe was opened */
    gboolean on_probe;    /* the probe pane gets the keys */
} LoadView;

static void fill(LoadView *load, Grouping grouping)
{
    const Workspace *workspace = load->view.app->workspace;
    const Context *context = &workspace->context;
    load_lines_fill(&load->lines, &workspace->monitor, grouping,
                    context->fit.verdict == FIT_NONE ? NULL : context->scheme, load->only);
    load->version = workspace->monitor.version;
}

/* The cursor goes to the top, and stays on the busiest until it is moved. */
static void regroup(LoadView *load, Grouping grouping)
{
    list_set_anchor(load->lines.list, NULL);
    g_clear_pointer(&load->lines.list->filter, g_free);
    load->lines.list->cursor = 0;
    load->on_probe = FALSE;
    fill(load, grouping);
}

static void close_probe(LoadView *load)
{
    g_clear_pointer(&load->probe, probe_pane_free);
    load->on_probe = FALSE;
}

static void widen(LoadView *load)
{
    g_clear_pointer(&load->only, g_hash_table_unref);
    g_clear_pointer(&load->only_title, g_free);
}

static void begin_narrowing(LoadView *load, const char *title)
{
    widen(load);
    load->wider = load->lines.grouping;
    load->only = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    load->only_title = g_strdup(title);
}

static void keep_region(LoadView *load, const Topology *topology, guint place)
{
    const char *name = topology_place(topology, place)->region->name;
    if (name)
        g_hash_table_add(load->only, g_strdup(name));
}

static void narrow(LoadView *load, const char *title, guint first, guint count, guint selected)
{
    begin_narrowing(load, title);
    for (guint place = first; place < first + count; place++)
        keep_region(load, load->view.app->workspace->monitor.load->topology, place);
    close_probe(load);
    regroup(load, GROUP_REGION);
    list_select(load->lines.list, selected);
}

void load_view_narrow(View *view, guint first, guint count, guint selected)
{
    narrow((LoadView *)view, "the chosen regions", first, count, selected);
}

void load_view_show_table(View *view, const TopologyTable *table, gint64 region)
{
    LoadView *load = (LoadView *)view;
    const Load *now = view->app->workspace->monitor.load;
    int worst = load_worst_reads(now, table->name);
    if (region >= 0 || worst < 0) {
        narrow(load, table->name, table->first, table->regions->items->len,
               table->first + (guint)MAX(region, 0));
        return;
    }
    gboolean has_others = now->topology->tables->len > 1;
    widen(load);
    close_probe(load);
    regroup(load, has_others ? GROUP_TABLE : GROUP_SERVER);
    for (guint i = 0; i < load->lines.groups->count; i++) {
        const char *server = load_server(now, load_reads_at(now, (guint)worst)->server)->name;
        if (g_strcmp0(load->lines.groups->items[i].name, has_others ? table->name : server) == 0)
            list_select(load->lines.list, i);
    }
}

static guint64 moment_of(const LoadView *load)
{
    const Replay *replay = load->view.app->workspace->monitor.replay;
    return replay ? replay->serial : 0;
}

static gboolean update(View *view)
{
    LoadView *load = (LoadView *)view;
    if (load->probe && load->probe_moment != moment_of(load))
        close_probe(load);
    if (load->version != view->app->workspace->monitor.version)
        fill(load, load->lines.grouping);
    return load->probe && probe_pane_update(load->probe);
}

static void draw(View *view, Rect area)
{
    LoadView *load = (LoadView *)view;
    List *list = load->lines.list;
    load_draw_banner(view->app, &area);
    if (!load->lines.load)
        return;
    if (load->probe)
        probe_pane_draw(load->probe, &area, load->on_probe);
    Rect details = rect_take_bottom(&area, load->probe ? 0 : 2);

    g_autoptr(GString) title = g_string_new("Rows per second");
    if (load->only)
        g_string_append_printf(title, " in %s", load->only_title);
    else if (!watch_table(view->app->workspace->monitor.watch))
        g_string_append(title, " in all tables");
    list_append_filter(list, title);
    g_string_append_printf(title, "; SHARE and HISTORY show %s", measure_name(load->lines.measure));
    draw_title(&area, load->on_probe ? STYLE_PLAIN : STYLE_KEY, "%s", title->str);
    list_draw(list, area, !load->on_probe);
    g_autofree char *hidden = list_hidden_cells(list);
    draw_wrapped(view_inset(details), STYLE_FAINT, hidden);
}

static void open_group(LoadView *load, const Group *group)
{
    const LoadLines *lines = &load->lines;
    const Topology *topology = lines->load->topology;
    guint place = group->places[0];
    App *app = load->view.app;
    if (lines->grouping == GROUP_REGION) {
        g_autoptr(Request) from = results_place(app, topology_table_of(topology, place)->name);
        const Region *region = topology_place(topology, place)->region;
        g_autofree char *title = topology_describe(topology, place);
        results_open_range(app, from, region->start, region->end, title);
    } else {
        g_autofree char *title =
            g_strconcat(lines->grouping == GROUP_SALT ? "salt " : "", group->name, NULL);
        begin_narrowing(load, title);
        for (guint i = 0; i < group->count; i++)
            keep_region(load, topology, group->places[i]);
        regroup(load, GROUP_REGION);
    }
}

static void start_probe(LoadView *load, const Group *group)
{
    const LoadLines *lines = &load->lines;
    close_probe(load);
    const RegionLine line = {lines->load, lines->grouping, .group = *group};
    const Reads reads = region_line_reads(&line);
    /* The servers do not say which region makes a table heavy or slow, so the probe looks for it.
     */
    gboolean is_search = reads_trouble(&reads) != READS_FINE;
    guint place =
        is_search ? load_lines_worst_reader(lines, group) : load_lines_busiest(lines, group);
    load->probe = probe_pane_new(load->view.app, lines->load, place,
                                 is_search ? MEASURE_READS : lines->measure, is_search);
    load->probe_moment = moment_of(load);
    load->on_probe = TRUE;
}

static gboolean go_back(LoadView *load)
{
    if (load->probe) {
        close_probe(load);
    } else if (load->only) {
        widen(load);
        regroup(load, load->wider);
    } else {
        return FALSE;
    }
    return TRUE;
}

static gboolean act(View *view, Action action)
{
    LoadView *load = (LoadView *)view;
    const Group *group = load_lines_selected(&load->lines);
    const ProbeReport *report = load->on_probe ? load->probe->report : NULL;
    if (action == ACTION_BACK)
        return go_back(load);
    /* While there is a filter, these go to its matches and not to incidents. */
    if ((action == ACTION_NEXT || action == ACTION_PREVIOUS) && load->lines.list->filter)
        return FALSE;
    if (action == ACTION_PROBE && group) {
        start_probe(load, group);
    } else if (action == ACTION_OPEN && load->on_probe) {
        probe_pane_open(load->probe);
    } else if (action == ACTION_OPEN && group) {
        open_group(load, group);
    } else if (action == ACTION_LEFT || action == ACTION_RIGHT) {
        load->on_probe = load->probe && !load->on_probe;
    } else if (action == ACTION_COPY && report &&
               *draw_whole_command(report->texts[REPORT_SHELL])) {
        app_copy(view->app, report->texts[REPORT_SHELL]);
    } else if (action == ACTION_GROUP || action == ACTION_ALL_TABLES) {
        widen(load);
        load_act(view->app, action);
        regroup(load, action == ACTION_GROUP ? load->lines.grouping + 1 : GROUP_REGION);
    } else {
        return load_act(view->app, action);
    }
    return TRUE;
}

static List *focused_list(View *view)
{
    const LoadView *load = (const LoadView *)view;
    return load->on_probe ? load->probe->top : load->lines.list;
}

static void clear(View *view)
{
    LoadView *load = (LoadView *)view;
    close_probe(load);
    load_lines_clear(&load->lines);
    widen(load);
}

static const ViewOps LOAD_OPS = {
    .draw = draw,
    .list = focused_list,
    .clear = clear,
    .update = update,
    .act = act,
    .answer = replay_bar_answer,
    .offers = replay_bar_offers,
};

View *load_view_new(App *app)
{
    static const ViewKey keys[] = {
        {ACTION_PROBE, .word = "probe"},
        REPLAY_KEYS,
        {ACTION_OPEN, "open", "open a group's regions, or the rows of a region or a hot key"},
        {ACTION_GROUP, "group", "group by server, salt or table"},
        LOAD_KEYS,
        {ACTION_MARK, .word = "mark"},
        {ACTION_LEFT, NULL, "go to the list or to the probe's result"},
        {ACTION_COPY, NULL, "copy the probe's shell command; with no probe, copy the line"},
        LIST_KEYS,
        {0}};
    LoadView *load = g_new0(LoadView, 1);
    load->view = (View){&LOAD_OPS, app, g_strdup("Load"), keys, .shows_time = TRUE};
    load_lines_init(&load->lines);
    return &load->view;
}
