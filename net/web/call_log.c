#include "net/web/call_log.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "net/web/web.h"

enum {
    TIMEOUT_SECONDS = 2
};

/* The texts between each `open` and the next `close`. The caller frees them. */
static GStrv cut_out(const char *text, const char *open, const char *close)
{
    g_autoptr(GStrvBuilder) parts = g_strv_builder_new();
    for (const char *end; (text = strstr(text, open)) && (end = strstr(text, close)); text = end) {
        text += strlen(open);
        g_autofree char *part = g_strndup(text, (gsize)MAX(end - text, 0));
        g_strv_builder_add(parts, part);
    }
    return g_strv_builder_end(parts);
}

/* Versions differ in their columns. "" if there is no such one. */
static const char *cell_under(GStrv titles, GStrv cells, const char *title)
{
    for (gsize i = 0; titles[i] && cells[i]; i++)
        if (g_str_equal(titles[i], title))
            return cells[i];
    return "";
}

/* 15ms, 82 B or 5.72 MB */
static gint64 parse_amount(const char *text)
{
    static const char units[] = "KMGT";
    char *end = NULL;
    double number = g_ascii_strtod(text, &end);
    const char *unit = end[0] == ' ' && end[1] ? strchr(units, end[1]) : NULL;
    number *= unit ? pow(1024, (double)(unit - units + 1)) : 1;
    return number >= 0 && number < 0x1p62 ? (gint64)number : 0;
}

void web_parse_call_log(const char *page, CallLog *log)
{
    g_auto(GStrv) tables = cut_out(
        page, log->is_large ? "id=\"tab_named_queue2\"" : "id=\"tab_named_queue1\"", "</table>");
    g_auto(GStrv) rows = cut_out(tables[0] ? tables[0] : "", "<tr>", "</tr>");
    g_auto(GStrv) titles = cut_out(rows[0] ? rows[0] : "", "<th>", "</th>");
    for (gsize i = 1; rows[0] && rows[i]; i++) {
        g_auto(GStrv) cells = cut_out(rows[i], "<td>", "</td>");
        /* The page does not escape a key, and one that holds a tag cannot be read. */
        if (g_strv_length(cells) != g_strv_length(titles))
            continue;
        call_log_add(log,
                     (LoggedCall){bytes_of(cell_under(titles, cells, "Region Name")),
                                  cell_under(titles, cells, "Method Name"),
                                  parse_amount(cell_under(titles, cells, "MultiGets Count")),
                                  cell_under(titles, cells, "Param"),
                                  cell_under(titles, cells, "Client Address"),
                                  .bytes = parse_amount(cell_under(titles, cells, "Response Size")),
                                  .ms = parse_amount(cell_under(titles, cells, "Processing Time"))},
                     cell_under(titles, cells, "Start Time"));
    }
}

gboolean web_read_call_log(const Access *access, CallLog *log, GCancellable *cancellable,
                           GError **error)
{
    if (!log->web)
        return cluster_fail(error, ERROR_NO_METRICS, "the server's web address is not known");
    g_autoptr(Http) http = http_new(access, error);
    if (!http)
        return FALSE;
    g_auto(HttpCall) call =
        web_fetch(http, log->web, "/rsOperationDetails.jsp", TIMEOUT_SECONDS, cancellable);
    if (!call_succeeded(&call.error, error))
        return FALSE;
    web_parse_call_log(call.body->str, log);
    return TRUE;
}
