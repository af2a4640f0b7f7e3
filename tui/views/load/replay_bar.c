#include "tui/views/load/replay_bar.h"

#include "base/escape.h"
#include "base/format.h"
#include "tui/state/app.h"

enum {
    MOST_LINES = 2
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
    else if (incident->reading)
        g_string_append_printf(text, " (%s)", incident->reading);
    return g_string_free(g_string_append_c(text, '.'), FALSE);
}

static void draw_lines(Rect *area, Style style, const char *text)
{
    int lines = draw_wrapped_height(view_inset(*area).width, text);
    draw_wrapped(view_inset(rect_take_top(area, MIN(lines, MOST_LINES))), style, text);
}

void replay_bar_draw(const Replay *replay, Rect *area)
{
    if (replay->shown && replay->timeline->ended)
        draw_moment(replay, pen_at(view_inset(rect_take_top(area, 1)), 0));
    const Incident *incident = replay_incident(replay);
    g_autofree char *text = incident ? describe(incident) : NULL;
    if (replay->problem)
        draw_lines(area, STYLE_BAD, replay->problem);
    else if (text)
        draw_lines(area, STYLE_STRONG, text);
}

static void zoom(App *app, Replay *replay, int direction)
{
    if (replay_zoom(replay, direction))
        return;
    if (direction < 0 && replay->shown->finest_step)
        app_say(app, STYLE_PLAIN, "The samples of this time have been thinned to these columns.");
    else
        app_say(app, STYLE_PLAIN, "These are the %s columns.",
                direction < 0 ? "shortest" : "longest");
}

static void jump(App *app, Replay *replay, int direction)
{
    if (!replay_jump(replay, direction))
        app_say(app, STYLE_PLAIN, "There is no %s incident.", direction < 0 ? "earlier" : "later");
}

gboolean replay_bar_act(App *app, Action action)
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
        app_say(app, STYLE_PLAIN, "A recording does not move by itself. Press ] to go forward.");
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
