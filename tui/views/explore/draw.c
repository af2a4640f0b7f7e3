#include "tui/views/explore/draw.h"

#include <string.h>

#include "base/escape.h"
#include "base/format.h"
#include "jobs/reading/matches.h"
#include "keys/language/derivation.h"
#include "tui/views/explore/hints.h"
#include "tui/views/explore/overview.h"
#include "tui/views/panes/rows_pane.h"
#include "tui/widgets/prompt.h"

enum {
    LABEL_WIDTH = 8,
    BOUNDS_LINES = 3,  /* prefix, start and stop */
    ANSWER_WIDTH = 52, /* what the right side needs; with less, one side is shown at a time */
    WIDE_ANSWER_WIDTH = 78,
    MIN_REGIONS_WIDTH = 20,
    MIN_ROWS_HEIGHT = 5,
    FOOTER_HEIGHT = 3,
};

/* The first scan in time, and the query as that scan sees it. */
static const PlanScan *first_scan(const QueryPreview *preview, Record *record)
{
    if (!preview->query)
        return NULL;
    *record = preview->query->record;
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

static int key_height(const Explore *explore, int width)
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
    const char *label = is_start ? "start" : "stop";
    const char *note = is_start ? "included" : "excluded";
    gsize salted = bytes_has_prefix(bound, scan->prefix) ? scan->prefix.length : 0;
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

static char *key_title(const Explore *explore, gboolean cut)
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

static void draw_key_pane(const Explore *explore, Rect area)
{
    const QueryPreview *shown = explore_shown(explore);
    g_autofree char *title = key_title(explore, area.height < key_height(explore, area.width));
    draw_title(&area, explore->focus == PANE_KEY ? STYLE_KEY : STYLE_PLAIN, "%s", title);
    area = view_inset(area);
    if (why_no_key(explore)) {
        draw_wrapped(area, STYLE_WARN, why_no_key(explore));
        return;
    }
    Record record = {0};
    const PlanScan *scan = first_scan(shown, &record);
    g_autoptr(GArray) steps = derivation_steps(shown->scheme, &record);
    Rect bounds = rect_take_bottom(&area, BOUNDS_LINES);
    draw_steps(steps, area);
    if (scan)
        draw_bounds(explore, scan, bounds);
    else
        draw_layout(shown->scheme, bounds);
}

static void draw_line(const Explore *explore, Rect line)
{
    if (explore->view.app->prompt == PROMPT_FOR_QUERY) {
        prompt_draw(line);
        return;
    }
    g_autofree char *label = explore_prompt_label(&explore->view);
    Pen pen = pen_at(line, 0);
    draw_text(&pen, STYLE_PLAIN, label);
    draw_typed(&pen, STYLE_STRONG, explore->preview->line);
}

/* How the line was read, and what it is waiting for. */
static char *line_status(const Explore *explore, Style *style)
{
    const QueryPreview *preview = explore->preview;
    const NameFetch *names = explore->names;
    if (preview->error && names && (!names->is_done || names->failure)) {
        *style = names->is_done ? STYLE_BAD : STYLE_FAINT;
        return g_strdup(names->is_done ? names->failure->message : "looking up the names...");
    }
    if (preview->error) {
        /* A line that is still being typed is often wrong, so its error is not shown in red. */
        *style = explore->view.app->prompt == PROMPT_FOR_QUERY ? STYLE_FAINT : STYLE_BAD;
        return g_strdup(preview->error);
    }
    *style = STYLE_GOOD;
    if (!preview->query)
        return explore_suggestion(explore);
    g_autofree char *description = query_describe(preview->scheme, preview->query);
    return g_strconcat("read as ", description, NULL);
}

static char *why_no_rows(const Explore *explore, Style *style)
{
    const Workspace *workspace = explore->view.app->workspace;
    const QueryPreview *preview = explore->preview;
    *style = STYLE_PLAIN;
    if (workspace->state == WORKSPACE_OPENING)
        return g_strdup("Opening...");
    if (workspace->state == WORKSPACE_NO_TABLE)
        return g_strdup("No table is open. Press Tab to go to Tables, and choose one.");
    if (workspace->state == WORKSPACE_FAILED) {
        *style = STYLE_BAD;
        return g_strdup_printf(
            "%s\n\nPress r to try again. You can still type a query to see its keys.",
            workspace->problem);
    }
    if (!preview->plan && preview->scheme && workspace->problem) {
        *style = STYLE_WARN;
        return g_strdup(workspace->problem);
    }
    if (!preview->plan)
        return explore_introduction(explore);
    if (query_preview_is_bounded(preview))
        return g_strdup_printf("Press Enter to run %u %s.", preview->scans->len,
                               plural(preview->scans->len, "scan", "scans"));
    g_autofree char *cost =
        matches_cost(preview->scheme, preview->query, preview->plan, workspace->context.regions);
    *style = STYLE_WARN;
    return g_strdup_printf("Not run: %s. To run it anyway, type `:lookup --full-scan`. If the "
                           "field has an index, type `:lookup --index`.",
                           cost);
}

static void draw_rows(Explore *explore, Rect area)
{
    gboolean focused = explore->focus == PANE_ROWS;
    if (overview_is_shown(explore)) {
        overview_draw_rows(explore, area);
        return;
    }
    if (explore->rows) {
        rows_pane_draw(explore->rows, area, focused);
        return;
    }
    Style style = STYLE_PLAIN;
    g_autofree char *text = why_no_rows(explore, &style);
    /* If there is room for only one line, the text becomes the title. */
    g_autofree char *title = area.height == 1 ? g_strdelimit(g_strdup(text), "\n", ' ') : NULL;
    draw_title(&area, focused ? STYLE_KEY : STYLE_PLAIN, "%s", title ? title : "Rows");
    draw_wrapped(view_inset(area), style, text);
}

static void draw_list(const Explore *explore, Pane pane, const char *name, List *list)
{
    Rect area = explore->areas[pane];
    g_autoptr(GString) title = g_string_new(name);
    list_append_filter(list, title);
    draw_title(&area, explore->focus == pane ? STYLE_KEY : STYLE_PLAIN, "%s", title->str);
    list_draw(list, area, explore->focus == pane);
}

static void append_duration(GString *text, gint64 seconds)
{
    if (seconds >= 3600)
        g_string_append_printf(text, "%" G_GINT64_FORMAT " h ", seconds / 3600);
    if (seconds >= 60)
        g_string_append_printf(text, "%d min", (int)(seconds / 60 % 60));
    if (seconds < 3600)
        g_string_append_printf(text, "%s%d s", seconds >= 60 ? " " : "", (int)(seconds % 60));
}

static void draw_bill(const Explore *explore, Pen pen)
{
    const RunReport *report = explore->rows ? job_rows_report(explore->rows) : NULL;
    const Scheme *scheme = explore->preview->scheme;
    if (!report || !report->rows || scheme->duration_field < 0)
        return;
    const Totals *totals = &report->bill->totals;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%" G_GINT64_FORMAT " %s", totals->calls,
                    plural((double)totals->calls, "call", "calls"));
    if (totals->timed)
        append_duration(g_string_append(text, ", "), totals->seconds);
    if (totals->timed && scheme->mirror.flag >= 0) {
        append_duration(g_string_append(text, ": "), totals->seconds_calling);
        append_duration(g_string_append(text, " outgoing, "), totals->seconds_called);
        g_string_append(text, " incoming");
    }
    draw_text(&pen, STYLE_FAINT, "Bill   ");
    if (totals->undecoded)
        draw_format(&pen, STYLE_WARN, "%" G_GINT64_FORMAT " not decoded! ", totals->undecoded);
    else if (report->follows)
        draw_text(&pen, STYLE_WARN, "without the new rows: ");
    else if (!report->finished || report->status != JOB_DONE)
        draw_text(&pen, STYLE_WARN, "so far ");
    draw_text(&pen, STYLE_STRONG, text->str);
}

static void draw_region_name(const Explore *explore, const ListItem *item, Pen pen)
{
    const Region *region = regions_at(explore_context(explore)->regions, (guint)item->index);
    draw_text(&pen, STYLE_FAINT, "Region ");
    draw_format(&pen, STYLE_PLAIN, "%s  %s  on %s", item->cells[0],
                region->name ? region->name : "", region->server ? region->server : "no server");
}

/* The bill or the selected region, then the shell command. */
static void draw_footer(const Explore *explore, Rect area)
{
    const ListItem *region = list_selected(explore->regions);
    g_autofree char *command = explore_shell_command(explore, FALSE);
    Pen summary = pen_at(rect_take_top(&area, 1), 0);
    if (explore->focus == PANE_REGIONS && region)
        draw_region_name(explore, region, summary);
    else
        draw_bill(explore, summary);
    if (!command)
        return;
    Pen pen = pen_at(area, 0);
    draw_text(&pen, STYLE_FAINT, "Shell  ");
    draw_wrapped((Rect){area.y, pen.x, area.height, pen.end - pen.x}, STYLE_PLAIN, command);
}

/* Each pane gets its title. Then they take what they want in turn, and the rows get the rest. */
static void share_height(Explore *explore, Rect area)
{
    gboolean has_months =
        query_preview_spans_months(explore->preview) && explore->months->items->len;
    gboolean rows_first = explore->focus == PANE_ROWS ||
                          (!has_months && explore->focus != PANE_KEY) ||
                          (explore->rows && job_rows_report(explore->rows)->findings->len);
    const int wanted[PANE_COUNT] = {
        [PANE_KEY] = key_height(explore, area.width),
        [PANE_MONTHS] = has_months ? 2 + (int)explore->months->items->len : 0,
        [PANE_ROWS] =
            has_months && explore->focus == PANE_ROWS ? area.height * 2 / 3 : MIN_ROWS_HEIGHT,
    };
    /* On a tall screen a long list of months scrolls, and the other panes stay open. */
    gboolean tall = area.height >= wanted[PANE_KEY] + MIN_ROWS_HEIGHT + 14;
    const Pane turns[] = {explore->focus == PANE_KEY || tall ? PANE_KEY : PANE_REGIONS,
                          rows_first || tall ? PANE_ROWS : PANE_REGIONS, PANE_MONTHS, PANE_KEY};
    int heights[PANE_COUNT] = {[PANE_KEY] = 1, [PANE_MONTHS] = has_months, [PANE_ROWS] = 1};
    int left = area.height - 2 - has_months;
    for (gsize i = 0; i < G_N_ELEMENTS(turns); i++) {
        int more = CLAMP(wanted[turns[i]] - heights[turns[i]], 0, MAX(left, 0));
        heights[turns[i]] += more;
        left -= more;
    }
    explore->areas[PANE_KEY] = rect_take_top(&area, heights[PANE_KEY]);
    explore->areas[PANE_MONTHS] = rect_take_top(&area, heights[PANE_MONTHS]);
    explore->areas[PANE_COLUMNS] = rect_take_top(&area, 0);
    explore->areas[PANE_ROWS] = area;
}

/* The key gets what it needs. The columns and the rows share the rest. */
static void share_overview_height(Explore *explore, Rect area)
{
    int key = overview_key_height(explore, area.width);
    int columns = explore->columns->items->len ? 2 + (int)explore->columns->items->len : 0;
    explore->areas[PANE_KEY] = rect_take_top(&area, MIN(key, area.height / 2));
    explore->areas[PANE_MONTHS] = rect_take_top(&area, 0);
    int most = explore->focus == PANE_COLUMNS ? area.height - 3
                                              : area.height - MAX(MIN_ROWS_HEIGHT, area.height / 3);
    explore->areas[PANE_COLUMNS] = rect_take_top(&area, MIN(columns, most));
    explore->areas[PANE_ROWS] = area;
}

static void draw_overview(Explore *explore, Rect area)
{
    guint count = explore->columns->items->len;
    g_autofree char *title =
        g_strdup_printf("%s %s", format_count(count).text, plural(count, "column", "columns"));
    share_overview_height(explore, area);
    overview_draw_key(explore, explore->areas[PANE_KEY]);
    draw_list(explore, PANE_COLUMNS, title, explore->columns);
}

static void draw_panes(Explore *explore, Rect area)
{
    int room = area.width - ANSWER_WIDTH - 1;
    int left = CLAMP(list_natural_width(explore->regions) + 1, MIN_REGIONS_WIDTH,
                     MAX(MIN(room, area.width * 2 / 5), MIN_REGIONS_WIDTH));
    /* An unfamiliar table's rows need the room more than its regions do. */
    if (explore->focus != PANE_REGIONS && overview_applies(explore))
        room = area.width - WIDE_ANSWER_WIDTH - 1;
    left = MIN(left, MAX(room, MIN_REGIONS_WIDTH));
    gboolean both = room >= MIN_REGIONS_WIDTH;
    if (!both)
        left = explore->focus == PANE_REGIONS && explore->view.app->prompt != PROMPT_FOR_QUERY
                   ? area.width
                   : 0;
    Rect right = {area.y, area.x + left + both, area.height, area.width - left - both};
    explore->areas[PANE_REGIONS] = (Rect){area.y, area.x, area.height, left};
    draw_list(explore, PANE_REGIONS, "Regions", explore->regions);
    if (overview_is_shown(explore)) {
        draw_overview(explore, right);
    } else {
        share_height(explore, right);
        draw_key_pane(explore, explore->areas[PANE_KEY]);
        draw_list(explore, PANE_MONTHS, "Months", explore->months);
    }
    draw_rows(explore, explore->areas[PANE_ROWS]);
    if (!both)
        return;
    draw_divider((Rect){area.y, right.x - 1, area.height, 1});
    for (Pane pane = PANE_MONTHS; pane < PANE_COUNT; pane++)
        if (explore->areas[pane].height)
            draw_branch(explore->areas[pane].y, right.x - 1);
}

void explore_draw(View *view, Rect area)
{
    Explore *explore = (Explore *)view;
    Style style = STYLE_PLAIN;
    g_autofree char *text = line_status(explore, &style);
    draw_line(explore, rect_take_top(&area, 1));
    int lines = style == STYLE_BAD ? draw_wrapped_height(area.width - 2, text) : 1;
    draw_wrapped(view_inset(rect_take_top(&area, MIN(lines, 3))), style, text);
    if (!overview_is_shown(explore) || explore->focus == PANE_REGIONS)
        draw_footer(explore, view_inset(rect_take_bottom(&area, FOOTER_HEIGHT)));
    draw_panes(explore, area);
}
