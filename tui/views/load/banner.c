#include "tui/views/load/banner.h"

#include "base/format.h"
#include "tui/state/app.h"

enum {
    VERDICT_LINES = 3
};

/* Of all the tables that are watched. */
static Size total_size(const Load *load)
{
    Size total = {0};
    for (guint place = 0; place < load->layout->places->len; place++)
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
        draw_format(&pen, STYLE_PLAIN, "marked %s  ",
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
        if (kind == VERDICT_IDLE && workspace->context.source->idle_advice)
            g_string_append_printf(text, " %s", workspace->context.source->idle_advice);
        if (load->source)
            draw_totals(&workspace->monitor, pen_at(view_inset(rect_take_top(area, 1)), 0));
    }
    int lines = draw_wrapped_height(view_inset(*area).width, text->str);
    draw_wrapped(view_inset(rect_take_top(area, MIN(lines, VERDICT_LINES))), style, text->str);
}

gboolean load_act(App *app, Action action)
{
    Workspace *workspace = app->workspace;
    gboolean all_tables = workspace->monitor.watch && !watch_table(workspace->monitor.watch);
    if (replay_bar_act(app, action))
        return TRUE;
    if (action == ACTION_ALL_TABLES && all_tables && !workspace->context.table)
        app_say(app, STYLE_PLAIN, "No table is open. The Tables view lists them.");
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
