#include "tui/views/heat/heat.h"

#include "base/escape.h"
#include "base/format.h"
#include "cluster/load/heat.h"
#include "tui/state/app.h"
#include "tui/views/load/banner.h"
#include "tui/views/load/load.h"

enum {
    MEAN_WIDTH = 8,
    MAX_LABEL = 22,
    MAX_KEY_LABEL = 32,
    FOOTER_LINES = 5, /* totals, times, the scale, and two for the cursor */
};

typedef struct {
    View view;
    Load *load;
    Heat *heat;
    guint64 version; /* of the monitor, when the grid was made */
    Rect grid;
    int number_width; /* of the labels' first part; the start keys have the rest */
    guint end;        /* the sample after the last column */
    /* The cursor stays with its regions and its time. */
    int place;   /* -1 for the busiest */
    gint64 time; /* 0 for the latest */
} HeatView;

static const Monitor *monitor_of(const HeatView *view)
{
    return &view->view.app->workspace->monitor;
}

static gint64 time_at(const Load *load, guint sample)
{
    return ((const Sample *)load->history->pdata[sample])->time;
}

static guint cursor_sample(const HeatView *view, const Load *load)
{
    if (monitor_of(view)->replay)
        return MIN(monitor_of(view)->load->history->len, load->history->len) - 1;
    guint sample = load->history->len - 1;
    while (view->time && sample > 0 && time_at(load, sample) > view->time)
        sample--;
    return sample;
}

static guint cursor_band(const HeatView *view)
{
    int place = view->place < 0 ? view->load->verdict.busiest : view->place;
    guint band = 0;
    while (band + 1 < view->heat->bands->len &&
           (int)heat_band(view->heat, band + 1)->first <= place)
        band++;
    return band;
}

static void drop_grid(HeatView *view)
{
    g_clear_pointer(&view->heat, heat_free);
    g_clear_pointer(&view->load, load_unref);
}

static void make_grid(HeatView *view, Rect grid)
{
    const Monitor *monitor = monitor_of(view);
    Load *load = monitor_whole_load(monitor);
    guint length = load->history->len;
    guint cursor = cursor_sample(view, load);
    /* Going back in time, the grid turns a page when the cursor leaves it. */
    guint end = length - (length - 1 - cursor) / (guint)grid.width * (guint)grid.width;
    /* In a recording the cursor stays in the middle, where there is enough on both sides. */
    if (monitor->replay)
        end = MIN(length, MAX(cursor + 1 + (guint)grid.width / 2, (guint)grid.width));
    if (!view->heat || view->version != monitor->version || end != view->end ||
        grid.height != view->grid.height || grid.width != view->grid.width) {
        drop_grid(view);
        view->load = load_ref(load);
        guint columns = (guint)grid.width;
        view->heat =
            heat_new(view->load, &(HeatRequest){monitor->replay ? HEAT_OF_PEAKS : HEAT_OF_RATES,
                                                monitor->measure, (guint)grid.height, columns,
                                                end - MIN(columns, end), end});
    }
    view->version = monitor->version;
    view->grid = grid;
    view->end = end;
}

static void draw_shade(Pen *pen, int shade, gboolean selected)
{
    static const Style styles[HEAT_SHADES] = {STYLE_FAINT, STYLE_GOOD, STYLE_GOOD, STYLE_WARN,
                                              STYLE_BAD};
    if (selected)
        draw_text(pen, STYLE_SELECTED, "X");
    else
        draw_text(pen, styles[MAX(shade, 0)],
                  draw_glyph(heat_character(shade, TRUE), heat_character(shade, FALSE)));
}

static char *band_label(const Topology *topology, const Band *band)
{
    const Place *first = topology_place(topology, band->first);
    const Place *last = topology_place(topology, band->first + band->count - 1);
    GString *label = g_string_new(NULL);
    if (topology->tables->len > 1)
        g_string_printf(label, "%s ", topology_table_of(topology, band->first)->name);
    g_string_append_printf(label, "%u", first->number);
    if (first->table != last->table)
        g_string_append(label, " on");
    else if (band->count > 1)
        g_string_append_printf(label, "-%u", last->number);
    return g_string_free(label, FALSE);
}

/* The samples share the grid's whole width, so that a few of them are as easy to see as many. */
static int sample_width(const HeatView *view, guint sample)
{
    guint width = (guint)view->grid.width;
    return (int)((sample + 1) * width / view->heat->samples - sample * width / view->heat->samples);
}

static Bytes band_start(const HeatView *view, guint band)
{
    return topology_place(view->load->topology, heat_band(view->heat, band)->first)->region->start;
}

/* How many bytes the bands' start keys have in common. A table's first key, which is empty, does
 * not count. */
static gsize shared_length(const HeatView *view)
{
    Bytes shared = BYTES_NONE;
    guint count = 0;
    for (guint band = 0; band < view->heat->bands->len; band++) {
        Bytes start = band_start(view, band);
        if (start.length)
            shared = count++ ? bytes_head(shared, bytes_common_length(shared, start)) : start;
    }
    return count > 1 ? shared.length : 0;
}

/* In a recording, whose samples all have the load's topology: the band's busiest place in one. */
static guint busiest_in(const HeatView *view, const Band *band, const Sample *sample)
{
    const float *rates = sample->rates[monitor_of(view)->measure];
    guint busiest = band->first;
    for (guint place = band->first; place < band->first + band->count; place++)
        if (rates[place] > rates[busiest] || isnan(rates[busiest]))
            busiest = place;
    return busiest;
}

static void draw_band(const HeatView *view, guint index, Pen pen)
{
    const Heat *heat = view->heat;
    const Band *band = heat_band(heat, index);
    gboolean selected = index == cursor_band(view);
    guint cursor = cursor_sample(view, view->load) - heat->first_sample;
    int key_width = view->grid.x - view->number_width - 3;
    g_autofree char *label = band_label(view->load->topology, band);
    Bytes start = band_start(view, index);
    draw_text(&pen, STYLE_KEY, selected ? ">" : " ");
    draw_cell(&pen, selected ? STYLE_KEY : STYLE_FAINT, label, view->number_width, TRUE);
    pen.x++;
    Style style = selected ? STYLE_KEY : STYLE_PLAIN;
    if (start.length)
        draw_key(&pen, style, start, shared_length(view), key_width);
    else
        draw_cell(&pen, style, "(start)", key_width, FALSE);
    pen.x = view->grid.x;
    for (guint sample = 0; sample < heat->samples; sample++) {
        int shade = heat_shade(heat, index, sample);
        for (int left = sample_width(view, sample); left > 0; left--)
            draw_shade(&pen, shade, selected && sample == cursor && left == 1);
    }
    draw_cell(&pen, STYLE_PLAIN, format_count(band->mean).text, MEAN_WIDTH, TRUE);
}

/* A recording may span days. */
static Formatted format_sample_time(const HeatView *view, guint sample)
{
    gint64 time = time_at(view->load, sample);
    return monitor_of(view)->replay ? format_date(time) : format_clock(time);
}

static void draw_axis(const HeatView *view, Rect area)
{
    const Heat *heat = view->heat;
    double most = 0;
    for (guint sample = 0; sample < heat->samples; sample++)
        most = fmax(most, heat->totals[sample]);
    g_autoptr(GString) bars = g_string_new(NULL);
    for (guint sample = 0; sample < heat->samples; sample++)
        for (int i = sample_width(view, sample); i > 0; i--)
            draw_append_level(bars, heat->totals[sample] / fmax(most, 1));
    int left = view->grid.x;
    Pen pen = pen_at(area, 0);
    draw_cell(&pen, STYLE_FAINT, "total", view->grid.x - 1, TRUE);
    pen.x = left;
    draw_text(&pen, STYLE_PLAIN, bars->str);
    draw_cell(&pen, STYLE_STRONG,
              format_count(heat->totals[cursor_sample(view, view->load) - heat->first_sample]).text,
              MEAN_WIDTH, TRUE);

    Formatted first = format_sample_time(view, heat->first_sample);
    int right = view->grid.x + view->grid.width - draw_width(first.text);
    pen = pen_at(area, 1);
    pen.x = left;
    if (heat->samples > 1 && left + draw_width(first.text) < right)
        draw_text(&pen, STYLE_FAINT, first.text);
    pen.x = right;
    draw_text(&pen, STYLE_FAINT, format_sample_time(view, view->end - 1).text);
}

static void draw_scale(const Heat *heat, Pen pen)
{
    draw_text(&pen, STYLE_FAINT, "One region's rate, up to");
    for (int shade = 0; shade < HEAT_SHADES; shade++) {
        draw_text(&pen, STYLE_PLAIN, "  ");
        draw_shade(&pen, shade, FALSE);
        draw_format(&pen, STYLE_FAINT, " %s", heat_shade_limit(heat, shade).text);
    }
    draw_text(&pen, STYLE_FAINT, "  ? unknown");
}

static void draw_cursor(const HeatView *view, Rect area)
{
    const Topology *topology = view->load->topology;
    const Band *band = heat_band(view->heat, cursor_band(view));
    guint sample = cursor_sample(view, view->load);
    double rate = heat_cell(view->heat, cursor_band(view), sample - view->heat->first_sample);
    g_autofree char *label = band_label(topology, band);
    g_autofree char *start = escape(band_start(view, cursor_band(view)), ESCAPE_KEY);
    g_autofree char *end =
        escape(topology_place(topology, band->first + band->count - 1)->region->end, ESCAPE_KEY);
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "%s  %s %s/s in %s %s, keys from %s to %s",
                    format_clock(time_at(view->load, sample)).text,
                    isnan(rate) ? "unknown" : format_count(rate).text,
                    measure_name(monitor_of(view)->measure),
                    plural(band->count, "region", "regions"), label, *start ? start : "the start",
                    *end ? end : "the end");
    if (monitor_of(view)->replay && band->count > 1 && rate > 0) {
        guint place = busiest_in(view, band, view->load->now);
        g_autofree char *region = topology_describe(topology, place);
        g_string_append_printf(
            line, "; the busiest is %s, with %s/s", region,
            format_count(load_rate(view->load, place, monitor_of(view)->measure)).text);
    }
    draw_wrapped(area, STYLE_STRONG, line->str);
}

static int label_width(const Topology *topology)
{
    int name = 0;
    for (guint i = 0; topology->tables->len > 1 && i < topology->tables->len; i++) {
        int width = draw_width(g_array_index(topology->tables, TopologyTable, i).name) + 1;
        name = MAX(name, width);
    }
    return MIN(name + 2 * draw_width(format_whole(topology->places->len).text) + 1, MAX_LABEL);
}

/* Enough for the longest start key, but at most a fifth of the screen. */
static int start_width(const Topology *topology, int screen_width)
{
    g_autoptr(GString) scratch = g_string_new(NULL);
    int most = MIN(screen_width / 5, MAX_KEY_LABEL);
    int width = draw_width("(start)");
    for (guint i = 0; i < topology->places->len && width < most;
         i += topology->places->len / 64 + 1) {
        Bytes start = topology_place(topology, i)->region->start;
        int own = draw_width(escape_key_view(start, g_string_truncate(scratch, 0)));
        width = MAX(width, own);
    }
    return MIN(width, most);
}

static void draw(View *base, Rect area)
{
    HeatView *view = (HeatView *)base;
    const Load *load = monitor_of(view)->load;
    load_draw_banner(base->app, &area);
    draw_title(&area, STYLE_KEY,
               "Each line is a range of regions: %s per second over time, and the mean",
               measure_name(monitor_of(view)->measure));
    view->number_width = load ? label_width(load->topology) : 0;
    int left = load ? view->number_width + start_width(load->topology, area.width) + 3 : 0;
    Rect grid = {area.y, left, area.height - FOOTER_LINES, area.width - left - MEAN_WIDTH - 1};
    if (!load || load->history->len == 0 || load->topology->places->len == 0 || grid.height < 1 ||
        grid.width < 1) {
        drop_grid(view);
        return;
    }
    make_grid(view, grid);
    for (guint band = 0; band < view->heat->bands->len; band++)
        draw_band(view, band, pen_at(rect_take_top(&area, 1), 0));
    draw_axis(view, rect_take_top(&area, 2));
    draw_scale(view->heat, pen_at(view_inset(rect_take_top(&area, 1)), 0));
    draw_cursor(view, view_inset(area));
}

static void move_cursor(HeatView *view, int bands, int samples)
{
    int last_band = (int)view->heat->bands->len - 1;
    int last_sample = (int)view->load->history->len - 1;
    int band = (int)cursor_band(view) + bands;
    int sample = (int)cursor_sample(view, view->load) + samples;
    Replay *replay = monitor_of(view)->replay;
    if (bands)
        view->place = (int)heat_band(view->heat, (guint)CLAMP(band, 0, last_band))->busiest;
    if (replay && ABS(samples) == 1)
        replay_step(replay, samples);
    else if (replay && samples)
        replay_go_to(replay, samples < 0 ? 0 : PAST_LATEST - 1);
    else if (samples)
        view->time = sample >= last_sample ? 0 : time_at(view->load, (guint)MAX(sample, 0));
}

static gboolean act(View *base, Action action)
{
    static const int steps[ACTION_COUNT][2] = {
        [ACTION_UP] = {-1, 0},          [ACTION_DOWN] = {1, 0},      [ACTION_PAGE_UP] = {-1000, 0},
        [ACTION_PAGE_DOWN] = {1000, 0}, [ACTION_LEFT] = {0, -1},     [ACTION_RIGHT] = {0, 1},
        [ACTION_FIRST] = {0, -100000},  [ACTION_LAST] = {0, 100000},
    };
    HeatView *view = (HeatView *)base;
    App *app = base->app;
    if (view->heat && (steps[action][0] || steps[action][1])) {
        move_cursor(view, steps[action][0], steps[action][1]);
    } else if (view->heat && view->load == monitor_whole_load(monitor_of(view)) &&
               (action == ACTION_OPEN || action == ACTION_PROBE)) {
        const Band *band = heat_band(view->heat, cursor_band(view));
        app_show_tab(app, TAB_LOAD);
        View *load = app->tabs[TAB_LOAD];
        load_view_narrow(load, band->first, band->count, band->busiest);
        if (action == ACTION_PROBE)
            load->ops->act(load, action);
    } else {
        return action != ACTION_MARK && load_act(app, action);
    }
    return TRUE;
}

static void clear(View *view)
{
    drop_grid((HeatView *)view);
}

static const ViewOps HEAT_OPS = {.draw = draw,
                                 .clear = clear,
                                 .act = act,
                                 .answer = replay_bar_answer,
                                 .offers = replay_bar_offers};

View *heat_view_new(App *app)
{
    static const ViewKey keys[] = {
        {ACTION_OPEN, "open", "show the regions of the selected line in Load"},
        {ACTION_PROBE, "probe", "probe the busiest region of the selected line"},
        REPLAY_KEYS,
        LOAD_KEYS,
        {ACTION_UP, NULL, "select the line above"},
        {ACTION_DOWN, NULL, "select the line below"},
        {ACTION_LEFT, "time", "go back in time"},
        {ACTION_RIGHT, NULL, "go forward in time"},
        {ACTION_FIRST, NULL, "go to the first sample"},
        {ACTION_LAST, NULL, "go to the latest sample"},
        {0}};
    HeatView *view = g_new(HeatView, 1);
    *view = (HeatView){.view = {&HEAT_OPS, app, g_strdup("Heat"), keys, .shows_time = TRUE},
                       .place = -1};
    return &view->view;
}
