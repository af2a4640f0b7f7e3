#include "tui/views/explore/key_pane.h"

#include <string.h>

#include "base/escape.h"
#include "keys/language/derivation.h"

enum {
    LABEL_WIDTH = 8,
    BOUNDS_LINES = 3, /* prefix, start and stop */
};

/* The first scan in time, and the query as that scan sees it. */
static const PlanScan *first_scan(const QueryPreview *preview, Record *record)
{
    *record = preview->query ? preview->query->record : (Record){0};
    if (!preview->query)
        return NULL;
    const PlanScan *scan = &g_array_index(preview->plan->pieces, PlanScan, 0);
    if (preview->query->has_period)
        record_set(record, preview->scheme->time_field,
                   value_range(scan->time.first, scan->time.last));
    return scan;
}

/* Why no key can be built, or NULL if one can. */
static const char *why_no_key(const Explore *explore)
{
    const Workspace *workspace = explore->view.app->workspace;
    if (explore->preview->scheme)
        return NULL;
    return workspace->problem ? workspace->problem : "";
}

int explore_key_height(const Explore *explore, int width)
{
    if (why_no_key(explore))
        return 1 + draw_wrapped_height(width - 2, why_no_key(explore));
    g_autoptr(GArray) steps = derivation_steps(explore->preview->scheme, &(Record){0});
    return 1 + (int)steps->len + BOUNDS_LINES;
}

/* The last steps, as many as there is room for. */
static void draw_steps(const GArray *steps, Rect area)
{
    guint first = steps->len - MIN(steps->len, (guint)area.height);
    int operation_width = 0;
    for (guint i = first; i < steps->len; i++) {
        int width = draw_width(g_array_index(steps, DerivationStep, i).operation);
        operation_width = MAX(operation_width, width);
    }
    for (guint i = first; i < steps->len; i++) {
        const DerivationStep *step = &g_array_index(steps, DerivationStep, i);
        gboolean is_salt = g_strcmp0(step->name, "salt") == 0;
        int room = MAX(area.width - draw_width(step->result) - 3, area.width / 3);
        Pen pen = pen_at(area, (int)(i - first));
        draw_cell(&pen, STYLE_PLAIN, step->operation, MIN(operation_width, room), FALSE);
        draw_text(&pen, STYLE_FAINT, " = ");
        draw_text(&pen, is_salt ? STYLE_SALT : STYLE_PLAIN, step->result);
        if (step->name && pen.x + draw_width(step->name) + 2 <= pen.end)
            draw_format(&pen, STYLE_FAINT, "  %s", step->name);
    }
}

static void draw_prefix(const Explore *explore, const PlanScan *scan, Pen pen)
{
    const Regions *regions = explore_context(explore)->regions;
    g_autofree char *prefix = escape(scan->prefix, ESCAPE_KEY);
    draw_cell(&pen, STYLE_FAINT, "prefix", LABEL_WIDTH, FALSE);
    draw_text(&pen, *prefix ? STYLE_SALT : STYLE_FAINT, *prefix ? prefix : "none");
    if (!regions)
        return;
    RegionRange range = regions_crossed(regions, scan->start, scan->stop);
    const char *server = regions_at(regions, range.first)->server;
    if (range.first < range.last)
        draw_format(&pen, STYLE_PLAIN, "   regions %u to %u", range.first, range.last);
    else
        draw_format(&pen, STYLE_PLAIN, "   region %u on %s", range.first,
                    server ? server : "no server");
}

static void draw_bound(Pen pen, const PlanScan *scan, gboolean is_start, int width)
{
    Bytes bound = is_start ? scan->start : scan->stop;
    Bytes prefix = scan->prefix;
    const char *label = is_start ? "start" : "stop";
    const char *note = is_start ? "included" : "excluded";
    gsize salted = bytes_has_prefix(bound, prefix) ? prefix.length : 0;
    g_autofree char *head = escape(bytes_head(bound, salted), ESCAPE_KEY);
    g_autofree char *tail = escape(bytes_skip(bound, salted), ESCAPE_KEY);
    draw_cell(&pen, STYLE_FAINT, label, LABEL_WIDTH, FALSE);
    int end = pen.x + width;
    if (bound.length == 0) {
        draw_format(&pen, STYLE_FAINT, "the table's %s", is_start ? "start" : "end");
        return;
    }
    draw_text(&pen, STYLE_SALT, head);
    draw_text(&pen, STYLE_STRONG, tail);
    pen.x = end + 2;
    if (pen.x + (int)strlen(note) <= pen.end)
        draw_text(&pen, STYLE_FAINT, note);
}

static void draw_bounds(const Explore *explore, const PlanScan *scan, Rect area)
{
    g_autofree char *start = escape(scan->start, ESCAPE_KEY);
    g_autofree char *stop = escape(scan->stop, ESCAPE_KEY);
    int width = (int)MAX(strlen(start), strlen(stop));
    draw_prefix(explore, scan, pen_at(area, 0));
    draw_bound(pen_at(area, 1), scan, TRUE, width);
    draw_bound(pen_at(area, 2), scan, FALSE, width);
}

static void draw_layout(const Scheme *scheme, Rect area)
{
    g_autofree char *layout = derivation_layout(scheme);
    Pen pen = pen_at(area, 0);
    draw_cell(&pen, STYLE_FAINT, "key", LABEL_WIDTH, FALSE);
    draw_text(&pen, STYLE_PLAIN, layout);
    rect_take_top(&area, 1);
    draw_wrapped(area, STYLE_FAINT, scheme->summary);
}

static char *title_of(const Explore *explore, gboolean cut)
{
    const QueryPreview *shown = explore_shown(explore);
    GString *title = g_string_new("How the key is built");
    if (shown->scheme && shown->scheme->next)
        g_string_append_printf(title, " by %s", shown->scheme->name);
    if (explore->month && shown->query)
        period_append(g_string_append(title, " for "), &shown->query->period);
    if (cut)
        g_string_append_printf(title, ", %sh/l shows more",
                               view_key_prefix(&explore->view, ACTION_LEFT));
    else if (shown->plan && shown->scans->len > 1)
        g_string_append_printf(title, ", 1 of %u scans", shown->scans->len);
    return g_string_free(title, FALSE);
}

void explore_draw_key(const Explore *explore, Rect area)
{
    const QueryPreview *shown = explore_shown(explore);
    g_autofree char *title =
        title_of(explore, area.height < explore_key_height(explore, area.width));
    draw_title(rect_take_top(&area, 1), explore->focus == PANE_KEY ? STYLE_KEY : STYLE_PLAIN,
               title);
    area = view_inset(area);
    if (why_no_key(explore)) {
        draw_wrapped(area, STYLE_WARN, why_no_key(explore));
        return;
    }
    Record record;
    const PlanScan *scan = first_scan(shown, &record);
    g_autoptr(GArray) steps = derivation_steps(shown->scheme, &record);
    Rect bounds = rect_take_bottom(&area, BOUNDS_LINES);
    draw_steps(steps, area);
    if (scan)
        draw_bounds(explore, scan, bounds);
    else
        draw_layout(shown->scheme, bounds);
}
