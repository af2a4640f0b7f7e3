#include "tui/views/load/probe_pane.h"

#include <string.h>

#include "base/escape.h"
#include "base/format.h"
#include "jobs/commands/commands.h"
#include "keys/query/query.h"
#include "tui/views/explore/explore.h"
#include "tui/views/results/results.h"

enum {
    LABEL_WIDTH = 9,
    BAR_WIDTH = 24,
    KEPT_LINES = 4, /* of the list above */
};

static const struct {
    const char *label;
    ReportText text;
    Style style;
} NOTES[] = {
    {"Meaning", REPORT_MEANING, STYLE_STRONG},
    {"Next", REPORT_NEXT, STYLE_PLAIN},
    {"Shell", REPORT_SHELL, STYLE_PLAIN},
    {"Limits", REPORT_LIMITS, STYLE_FAINT},
};

ProbePane *probe_pane_new(App *app, const Load *load, guint place, Measure measure,
                          gboolean is_search)
{
    const Place *at = topology_place(load->topology, place);
    const char *table = topology_table_of(load->topology, place)->name;
    Request *request = job_request(&PROBE_JOB);
    Formatted number = format_whole(at->number);
    if (!is_search)
        request_add_argument(request, at->region->name ? at->region->name : number.text);
    g_autoptr(Request) where = results_place(app, table);
    request_inherit_all(request, where, CONTEXT_OPTIONS);
    if (measure != MEASURE_WRITES)
        request_set_option(request, "reads", "");
    gint64 began = calendar_now();
    ProbePane *pane = g_new(ProbePane, 1);
    *pane = (ProbePane){.app = app,
                        .region = is_search ? g_strconcat("table ", table, NULL)
                                            : topology_describe(load->topology, place),
                        .is_search = is_search,
                        .rows = job_rows_new(app->workspace, request, (JobRowsOptions){0}),
                        .top = list_new(),
                        .earliest = is_search && app->workspace->context.source->live ? began : 0};
    pane->region[0] = g_ascii_toupper(pane->region[0]);
    return pane;
}

void probe_pane_free(ProbePane *pane)
{
    job_rows_free(pane->rows);
    g_clear_pointer(&pane->report, probe_report_unref);
    list_free(pane->top);
    g_free(pane->region);
    g_free(pane);
}

static void add_line(ProbePane *pane, const char *who, const char *month, const char *key,
                     guint rows)
{
    double share = (double)rows / pane->report->ranking.rows;
    g_autoptr(GString) bar = g_string_new(NULL);
    for (int i = 0; i < (int)(share * BAR_WIDTH + 0.5); i++)
        g_string_append(bar, draw_glyph("█", "#"));
    Formatted figures[] = {format_count(rows), format_share(share)};
    list_append(pane->top, (const char *[]){who, month, key, figures[0].text, figures[1].text,
                                            bar->str, NULL});
}

static void fill_groups(ProbePane *pane)
{
    const HotKeys *hot = &pane->report->ranking;
    const Scheme *scheme = pane->app->workspace->context.scheme;
    gboolean ours =
        scheme &&
        g_strcmp0(pane->report->texts[REPORT_TABLE], pane->app->workspace->context.table) == 0 &&
        query_first_field(scheme) >= 0;
    const KeyGroup *top = &hot->top[0];
    gboolean named = hot->top_count && top->who.length;
    List *list = pane->top;
    list_add_column(list, ours ? scheme->fields[query_first_field(scheme)].name : "who",
                    named ? 0 : LIST_UNSHOWN, FALSE);
    list_add_column(list, "month", named && top->month.length ? 0 : LIST_UNSHOWN, FALSE);
    list_add_column(list, top->is_one_row ? "row" : "keys begin with",
                    named && !top->is_one_row ? 2 : 0, FALSE);
    list_add_column(list, "keys", 0, TRUE);
    list_add_column(list, "share", 0, TRUE);
    list_add_column(list, "", 1, FALSE)->is_chart = TRUE;
    list->key_column = 2;

    guint rest = hot->rows;
    guint count = 0;
    /* A group with less than 1% of the keys is counted among the others. */
    for (; count < hot->top_count && (count == 0 || hot->top[count].rows >= hot->rows / 100);
         count++) {
        const KeyGroup *group = &hot->top[count];
        g_autofree char *key = escape(group->key, ESCAPE_KEY);
        add_line(pane, group->who.data, group->month.data, key, group->rows);
        rest -= MIN(rest, group->rows);
    }
    g_autofree char *others = g_strdup_printf("%s %s", format_count(hot->groups - count).text,
                                              plural(hot->groups - count, "other", "others"));
    if (rest)
        add_line(pane, named ? others : "", "", named ? "" : others, rest);
    pane->listed = count;
    list_refresh(list);
}

gboolean probe_pane_update(ProbePane *pane)
{
    job_rows_update(pane->rows);
    const RunReport *run = job_rows_report(pane->rows);
    gboolean has_ended = run->finished && !run->failed && !pane->report;
    g_autoptr(GPtrArray) reports = has_ended ? watch_probes(pane->rows->base.watch) : NULL;
    /* A search makes no report if the load has stopped. */
    if (reports && reports->len &&
        ((const ProbeReport *)reports->pdata[reports->len - 1])->time >= pane->earliest) {
        pane->report = probe_report_ref(reports->pdata[reports->len - 1]);
        fill_groups(pane);
        if (pane->is_search) {
            g_free(pane->region);
            pane->region = g_strdup_printf("Region %u of %s", pane->report->number,
                                           pane->report->texts[REPORT_TABLE]);
        }
    }
    return !run->finished;
}

static void draw_waiting(const ProbePane *pane, Rect *area, Style title_style)
{
    const RunReport *run = job_rows_report(pane->rows);
    const char *text =
        run->finished ? run->findings->str
                      : "The probe sends only one short request at a time. Press Esc to cancel.";
    Rect own = rect_take_bottom(
        area, MIN(1 + draw_wrapped_height(area->width - 2, text), area->height - KEPT_LINES));
    draw_title(&own, title_style, "%s: %s", pane->region,
               run->finished ? "the probe failed" : "probing...");
    draw_wrapped(view_inset(own), run->finished ? STYLE_BAD : STYLE_FAINT, text);
}

static const char *note_text(const ProbeReport *report, ReportText which)
{
    return which == REPORT_SHELL ? draw_whole_command(report->texts[which]) : report->texts[which];
}

void probe_pane_draw(ProbePane *pane, Rect *area, gboolean focused)
{
    const ProbeReport *report = pane->report;
    if (!report) {
        draw_waiting(pane, area, focused ? STYLE_KEY : STYLE_PLAIN);
        return;
    }
    int heights[G_N_ELEMENTS(NOTES)];
    int notes = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(NOTES); i++)
        notes += heights[i] =
            draw_wrapped_height(area->width - 2 - LABEL_WIDTH, note_text(report, NOTES[i].text));
    int top = pane->top->items->len ? 1 + (int)pane->top->items->len : 0;
    Rect own = rect_take_bottom(area, MIN(1 + top + notes, area->height - KEPT_LINES));
    gboolean is_live = pane->app->workspace->context.source->live != NULL;
    draw_title(&own, focused ? STYLE_KEY : STYLE_PLAIN, "%s%s%s: %s", pane->region,
               is_live ? "" : ", recorded ", is_live ? "" : format_date(report->time).text,
               report->texts[REPORT_EVIDENCE]);
    list_draw(pane->top, rect_take_top(&own, MIN(top, MAX(own.height - notes, 2))), focused);
    for (gsize i = 0; i < G_N_ELEMENTS(NOTES); i++) {
        Rect note = view_inset(rect_take_top(&own, heights[i]));
        Pen pen = pen_at(note, 0);
        draw_text(&pen, STYLE_FAINT, NOTES[i].label);
        draw_wrapped((Rect){note.y, note.x + LABEL_WIDTH, note.height, note.width - LABEL_WIDTH},
                     NOTES[i].style, note_text(report, NOTES[i].text));
    }
}

/* Any other value would need quotes or escapes in a query. */
static gboolean is_one_word(Bytes text)
{
    return text.length && strspn(text.data, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS) == text.length;
}

void probe_pane_open(const ProbePane *pane)
{
    const ListItem *item = list_selected(pane->top);
    if (!item || item->index >= pane->listed)
        return;
    const KeyGroup *group = &pane->report->ranking.top[item->index];
    g_autoptr(Request) place = results_place(pane->app, pane->report->texts[REPORT_TABLE]);
    g_autoptr(GStringChunk) arena = g_string_chunk_new(64);
    g_autofree char *start = escape(group->key, ESCAPE_KEY);
    if (group->is_one_row) {
        results_open_row(pane->app, place, group->key);
    } else if (is_one_word(group->who) && !place->shared.table) {
        g_autofree char *line = g_strdup_printf("%s %s", group->who.data, group->month.data);
        explore_set_line(pane->app->tabs[TAB_EXPLORE], g_strchomp(line), TRUE);
        app_show_tab(pane->app, TAB_EXPLORE);
    } else {
        results_open_range(pane->app, place, group->key, bytes_successor(arena, group->key), start);
    }
}
