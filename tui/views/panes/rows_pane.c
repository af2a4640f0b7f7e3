#include "tui/views/panes/rows_pane.h"

#include "base/format.h"
#include "tui/state/app.h"

/* The report to show. A failure to read more rows comes before the first run's success. */
static const RunReport *outcome(const JobRows *rows)
{
    const RunReport *further = rows->reader ? run_report(rows->reader) : NULL;
    return further && further->failed ? further : job_rows_report(rows);
}

static const char *state_of(const RunReport *report, Style *style)
{
    *style = STYLE_WARN;
    if (report->cancelling)
        return "cancelling...";
    if (!report->finished && report->retry_reason->len)
        return "trying again...";
    if (!report->finished && report->follows) {
        *style = STYLE_GOOD;
        return "following";
    }
    if (!report->finished) {
        *style = STYLE_PLAIN;
        if (report->waiting)
            return "more below";
        return *report->progress ? report->progress : "reading...";
    }
    if (report->status == JOB_CANCELLED)
        return report->follows ? "no longer following" : "cancelled";
    if (report->failed) {
        *style = STYLE_BAD;
        return report->rows ? "then failed" : "failed";
    }
    if (report->limited || report->status == JOB_PARTIAL)
        return report->limited ? "stopped at the limit" : "incomplete";
    *style = STYLE_GOOD;
    return "complete";
}

/* "21 rows, complete, 2 ms", with the style for it. The caller frees the text. */
static char *status_text(const JobRows *rows, Style *style)
{
    const RunReport *report = outcome(rows);
    const List *list = rows->list;
    const char *usual = rows->request->job->noun ? rows->request->job->noun : "row";
    const char *noun = report->noun ? report->noun : usual;
    g_autofree char *nouns = g_strconcat(noun, "s", NULL);
    GString *text = g_string_new(NULL);
    if (report->rows)
        g_string_printf(text, "%" G_GUINT64_FORMAT " %s, ", report->rows,
                        plural((double)report->rows, noun, nouns));
    else if (report->finished && !report->failed && !rows->request->shared.output)
        g_string_printf(text, "no %s, ", nouns);
    g_string_append(text, state_of(report, style));
    if (report->finished && !report->failed)
        g_string_append_printf(text, ", %" G_GINT64_FORMAT " ms",
                               (report->microseconds + 999) / 1000);
    if (report->types_guessed)
        g_string_append(text, "; types are guessed");
    list_append_filter(list, text);
    if (rows->runs_once && report->rows > list->items->len)
        g_string_append_printf(text, "; the %s %u are listed", rows->follows ? "last" : "first",
                               list->items->len);
    else if (list_is_rearranged(list) && (report->waiting || report->rows > list->items->len))
        g_string_append_printf(text, ", among the %u rows in memory", list->items->len);
    text->str[0] = g_ascii_toupper(text->str[0]);
    return g_string_free(text, FALSE);
}

/* The findings and the error, and the style for them. Empty if there are none. */
static const char *findings_text(const JobRows *rows, Style *style)
{
    const RunReport *report = outcome(rows);
    if (!report->finished && report->retry_reason->len) {
        *style = STYLE_WARN;
        return report->retry_reason->str;
    }
    *style = report->worst > FINDING_NOTE ? STYLE_WARN : STYLE_PLAIN;
    if (report->failed)
        *style = STYLE_BAD;
    return report->findings->str;
}

void rows_pane_draw(JobRows *rows, Rect area, gboolean focused)
{
    Style style = STYLE_PLAIN;
    g_autofree char *status = status_text(rows, &style);
    const char *prefix = job_rows_option(rows, "column-prefix");
    gboolean calm = style == STYLE_PLAIN || style == STYLE_GOOD;
    draw_title(&area, focused && calm ? STYLE_KEY : style, "%s%s%s", status,
               prefix ? "; qualifiers that begin with " : "", prefix ? prefix : "");
    const char *findings = findings_text(rows, &style);
    if (rows->list->items->len == 0) {
        draw_wrapped(view_inset(area), style, findings);
        return;
    }
    if (style != STYLE_PLAIN || rows->runs_once || job_rows_report(rows)->finished)
        view_draw_note(&area, style, findings);
    list_draw(rows->list, area, focused);
}

void rows_pane_ask_prefix(const JobRows *rows, App *app)
{
    app_ask(app, " qualifier begins with> ", job_rows_option(rows, "column-prefix"));
}

void rows_pane_set_prefix(JobRows *rows, App *app, const char *line)
{
    g_autoptr(GError) error = NULL;
    request_remove_option(rows->request, "column-prefix");
    if (*line && !request_add_option(rows->request, "column-prefix", line, &error))
        app_say(app, STYLE_BAD, "%s", error->message);
    job_rows_reload(rows, NULL);
}
