#include "tui/views/load/banner.h"

#include "base/escape.h"
#include "base/format.h"
#include "tui/state/app.h"

enum {
    INCIDENT_LINES = 2,
    VERDICT_LINES = 3,
};

static void append_step(GString *text, gint64 step)
{
    static const struct {
        gint64 length;
        const char *name;
    } units[] = {{3600000, "h"}, {60000, "min"}, {1000, "s"}};
    gsize unit = 0;
    while (unit + 1 < G_N_ELEMENTS(units) && step % units[unit].length)
        unit++;
    g_string_append_printf(text, "%" G_GINT64_FORMAT " %s", step / units[unit].length,
                           units[unit].name);
}

static void draw_moment(const Replay *replay, Pen pen)
{
    const GPtrArray *incidents = replay->timeline->incidents;
    g_autoptr(GString) text = g_string_new("  peak rates over ");
    append_step(text, replay->shown->step);
    guint index = 0;
    if (g_ptr_array_find((GPtrArray *)incidents, replay_incident(replay), &index))
        g_string_append_printf(text, "  incident %u of %u", index + 1, incidents->len);
    else
        g_string_append_printf(text, "  %s %s, none here", format_count(incidents->len).text,
                               plural(incidents->len, "incident", "incidents"));
    draw_format(&pen, STYLE_WARN, "RECORDED %s", format_date(replay->shown->began).text);
    draw_text(&pen, STYLE_PLAIN, text->str);
}

static char *describe(const Incident *incident)
{
    const KeyGroup *leader = &incident->leader;
    g_autofree char *what = incident_describe(incident);
    g_autofree char *key = escape(leader->key, ESCAPE_KEY);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "From %s for %s: %s", format_clock(incident->began).text,
                    format_duration(incident->ended - incident->began).text, what);
    if (leader->rows)
        g_string_append_printf(text, ", mostly for %s",
                               leader->who.length ? leader->who.data : key);
    else if (incident->cause)
        g_string_append_printf(text, " (%s)", incident->cause);
    return g_string_free(g_string_append_c(text, '.'), FALSE);
}

static void draw_lines(Rect *area, Style style, const char *text, int most)
{
    int lines = draw_wrapped_height(view_inset(*area).width, text);
    draw_wrapped(view_inset(rect_take_top(area, MIN(lines, most))), style, text);
}

/* Draws the moment and its incident, and takes those lines from the top of `area`. */
static void replay_bar_draw(const Replay *replay, Rect *area)
{
    if (replay->shown && replay->timeline->ended)
        draw_moment(replay, pen_at(view_inset(rect_take_top(area, 1)), 0));
    const Incident *incident = replay_incident(replay);
    g_autofree char *text = incident ? describe(incident) : NULL;
    if (replay->problem)
        draw_lines(area, STYLE_BAD, replay->problem, INCIDENT_LINES);
    else if (text)
        draw_lines(area, STYLE_STRONG, text, INCIDENT_LINES);
}

static void zoom(App *app, Replay *replay, int direction)
{
    if (replay_zoom(replay, direction))
        return;
    if (direction < 0 && replay->shown->finest_step)
        app_say(app, STYLE_PLAIN,
                "You cannot zoom in further. The recording keeps less detail for older times.");
    else
        app_say(app, STYLE_PLAIN, "You cannot zoom %s further.", direction < 0 ? "in" : "out");
}

static void jump(App *app, Replay *replay, int direction)
{
    if (!replay_jump(replay, direction))
        app_say(app, STYLE_PLAIN, "There is no %s incident.", direction < 0 ? "earlier" : "later");
}

/* FALSE for an action that is not one of REPLAY_KEYS, and if no recording is open. */
static gboolean replay_bar_act(App *app, Action action)
{
    Replay *replay = app->workspace->monitor.replay;
    if (!replay)
        return FALSE;
    if (action == ACTION_EARLIER || action == ACTION_LATER)
        replay_step(replay, action == ACTION_LATER ? 1 : -1);
    else if (action == ACTION_ZOOM_IN || action == ACTION_ZOOM_OUT)
        zoom(app, replay, action == ACTION_ZOOM_OUT ? 1 : -1);
    else if (action == ACTION_NEXT || action == ACTION_PREVIOUS)
        jump(app, replay, action == ACTION_NEXT ? 1 : -1);
    else if (action == ACTION_GO_TO)
        app_ask(app, " Go to (03:10, 2h, or a date and time): ", NULL);
    else if (action == ACTION_RELOAD)
        replay->is_due = TRUE;
    else if (action == ACTION_PAUSE || action == ACTION_INTERVAL)
        app_say(
            app, STYLE_PLAIN,
            "This is a recording, so there is nothing to pause. Press ] to go forward in time.");
    else
        return FALSE;
    return TRUE;
}

void replay_bar_answer(View *view, const char *line)
{
    Replay *replay = view->app->workspace->monitor.replay;
    if (replay && *line)
        replay_go_to_typed(replay, line);
}

gboolean replay_bar_offers(const View *view, Action action)
{
    gboolean is_replay = view->app->workspace->monitor.replay != NULL;
    if (action == ACTION_EARLIER || action == ACTION_ZOOM_IN || action == ACTION_NEXT ||
        action == ACTION_GO_TO)
        return is_replay;
    return !is_replay || (action != ACTION_PAUSE && action != ACTION_INTERVAL &&
                          action != ACTION_LEFT && action != ACTION_OPEN);
}

/* Of all the tables that are watched. */
static Size total_size(const Load *load)
{
    Size total = {0};
    for (guint place = 0; place < load->topology->places->len; place++)
        total = size_sum(total, sizes_whole(&load->regions[place].sizes));
    return total;
}

static void draw_age(const Load *load, Pen *pen)
{
    if (!load->taken)
        draw_format(pen, STYLE_WARN, "saved %s  ", format_date(load->now->time).text);
    else
        draw_format(pen, load->problem ? STYLE_BAD : STYLE_PLAIN, "%s%s old  ",
                    load->problem ? "STALE, " : "", format_duration(load_age(load)).text);
}

static void draw_totals(const Monitor *monitor, Pen pen)
{
    const Load *load = monitor->load;
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
        if (measure != MEASURE_FILTERED || measure == monitor->measure ||
            load->totals[measure] >= 1)
            draw_format(&pen, measure == monitor->measure ? STYLE_STRONG : STYLE_PLAIN, "%s %s/s  ",
                        measure_name(measure), format_count(load->totals[measure]).text);
    Size size = total_size(load);
    if (size.bytes >= 0)
        draw_format(&pen, STYLE_PLAIN, "size %s  ", size_format(size).text);
    if (!monitor->replay)
        draw_age(load, &pen);
    if (monitor->paused)
        draw_text(&pen, STYLE_WARN, "PAUSED  ");
    if (monitor_delay(monitor))
        draw_format(&pen, STYLE_PLAIN, "every %u s  ", monitor_delay(monitor));
    if (monitor->baseline)
        draw_format(&pen, STYLE_PLAIN, "baseline %s  ",
                    format_clock(monitor->baseline->now->time).text);
    if (draw_width("from ") + draw_width(load->source) <= pen.end - pen.x)
        draw_text(&pen, STYLE_FAINT, "from ");
    draw_text(&pen, STYLE_FAINT, load->source);
}

static Style verdict_style(const Load *load)
{
    VerdictKind kind = load->verdict.kind;
    if (load->problem || kind == VERDICT_UNEVEN)
        return STYLE_WARN;
    if (kind > VERDICT_UNEVEN)
        return STYLE_BAD;
    return kind ? STYLE_GOOD : STYLE_PLAIN;
}

void load_draw_banner(const App *app, Rect *area)
{
    const Workspace *workspace = app->workspace;
    const Load *load = workspace->monitor.load;
    g_autoptr(GString) text = g_string_new(NULL);
    Style style = STYLE_PLAIN;
    if (workspace->monitor.replay)
        replay_bar_draw(workspace->monitor.replay, area);
    if (!load) {
        gboolean failed = workspace->state == WORKSPACE_FAILED && !workspace->monitor.watch;
        g_string_assign(text, failed ? workspace->problem : "Looking for load figures...");
        style = failed ? STYLE_BAD : STYLE_PLAIN;
    } else {
        VerdictKind kind = load->verdict.kind;
        style = verdict_style(load);
        g_string_printf(text, "%s%s", kind >= VERDICT_UNEVEN ? "! " : "", load->verdict.text);
        if (kind == VERDICT_IDLE && workspace->context.source->hints.idle_advice)
            g_string_append_printf(text, " %s", workspace->context.source->hints.idle_advice);
        if (load->source)
            draw_totals(&workspace->monitor, pen_at(view_inset(rect_take_top(area, 1)), 0));
    }
    draw_lines(area, style, text->str, VERDICT_LINES);
}

gboolean load_act(App *app, Action action)
{
    Workspace *workspace = app->workspace;
    gboolean all_tables = workspace->monitor.watch && !watch_table(workspace->monitor.watch);
    if (replay_bar_act(app, action))
        return TRUE;
    if (action == ACTION_ALL_TABLES && all_tables && !workspace->context.table)
        app_say(app, STYLE_PLAIN, "No table is open. Press Tab to go to Tables, and choose one.");
    else if (action == ACTION_ALL_TABLES)
        workspace_watch(workspace, !all_tables);
    else if (action == ACTION_RELOAD && workspace->context.source)
        workspace_watch(workspace, all_tables);
    else if (action == ACTION_RELOAD)
        workspace_open(workspace, NULL);
    else
        return monitor_act(&workspace->monitor, action);
    return TRUE;
}
