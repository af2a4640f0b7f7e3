#include "jobs/output/document/document.h"

#include <string.h>

#include "base/escape.h"

#define CODE_INDENT "    " /* unlike a fence, no text can end such a block */

/* Whether the character at `at` could begin markup, a link, a mention or an emoji. */
static gboolean needs_backslash(const char *text, const char *at)
{
    gboolean follows_word = at > text && g_ascii_isalnum(at[-1]);
    if (*at == '_')
        return !(follows_word && g_ascii_isalnum(at[1]));
    if (*at == ':')
        return at[1] == '/' || g_ascii_isalpha(at[1]);
    if (*at == '.')
        return at - text >= 3 && g_ascii_strncasecmp(at - 3, "www", 3) == 0;
    return strchr("\\`*[]|#~$@", *at) || (at == text && at[1] && strchr("-+=", *at));
}

static void add_text(Document *document, const char *text)
{
    g_autofree char *shown = document_shown(document, text);
    for (const char *at = shown; *at; at++) {
        if (*at == '<')
            g_string_append(document->out, "&lt;");
        else if (*at == '>')
            g_string_append(document->out, "&gt;");
        else if (*at == '&')
            g_string_append(document->out, "&amp;");
        else
            g_string_append_printf(document->out, "%s%c", needs_backslash(shown, at) ? "\\" : "",
                                   *at);
    }
}

static void add_line(Document *document, const char *opening, const char *text)
{
    g_string_append(document->out, opening);
    add_text(document, text);
    g_string_append_c(document->out, '\n');
}

static void begin(Document *document, const char *title)
{
    add_line(document, "# ", title);
}

static void heading(Document *document, const char *text)
{
    add_line(document, "\n## ", text);
}

static void paragraph(Document *document, const char *label, const char *text)
{
    if (label) {
        g_string_append(document->out, "\n**");
        add_text(document, label);
    }
    add_line(document, label ? "** " : "\n", text);
}

static void command(Document *document, const char *text)
{
    g_autofree char *shown = document_shown(document, text);
    g_string_append_printf(document->out, "\n" CODE_INDENT "%s\n", shown);
}

static void add_cell(Document *document, const char *text)
{
    g_string_append_c(document->out, ' ');
    add_text(document, text);
    g_string_append(document->out, " |");
}

static void begin_table(Document *document, const DocumentColumn *columns)
{
    g_string_append(document->out, "\n|");
    for (const DocumentColumn *column = columns; column->title; column++)
        add_cell(document, column->title);
    g_string_append(document->out, "\n|");
    for (const DocumentColumn *column = columns; column->title; column++)
        g_string_append(document->out, column->kind == DOCUMENT_NUMBER ? "--:|" : "---|");
    g_string_append_c(document->out, '\n');
}

static void row(Document *document, const DocumentColumn *columns, const char *const *cells)
{
    g_string_append_c(document->out, '|');
    for (const DocumentColumn *column = columns; column->title; column++)
        add_cell(document, *cells++);
    g_string_append_c(document->out, '\n');
}

static void end_table(Document *document G_GNUC_UNUSED)
{
}

static void heat_map(Document *document, const Heat *map, GTimeZone *zone, const char *unit)
{
    g_autofree char *axis = heat_text_axis(map, zone);
    g_autofree char *legend = heat_text_legend(map, TRUE);
    int width = MAX((int)map->columns, escape_width(axis));
    g_string_append_printf(document->out, "\n" CODE_INDENT "%-*s  region\n", width, axis);
    for (guint band = 0; band < map->bands->len; band++) {
        g_autofree char *line = heat_text_line(map, band, TRUE);
        g_autofree char *name = heat_text_band(map, band);
        g_autofree char *shown = document_shown(document, name);
        g_string_append_printf(document->out, CODE_INDENT "%s%*s  %s\n", line,
                               width - (int)map->columns, "", shown);
    }
    document_say(document, NULL, "In %s: %s, ? no figures.", unit, legend);
}

const DocumentFormat MARKDOWN_DOCUMENT = {
    .ending = ".md",
    .map_bands = 14,
    .map_columns = 64,
    .begin = begin,
    .heading = heading,
    .paragraph = paragraph,
    .command = command,
    .begin_table = begin_table,
    .row = row,
    .end_table = end_table,
    .heat_map = heat_map,
    .end = "",
};
