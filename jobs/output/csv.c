/* CSV with a header, safe to open in a spreadsheet. */
#include <csv.h>
#include <string.h>

#include "jobs/output/format.h"

/* Skips some digits. NULL if there are none. */
static const char *after_digits(const char *text)
{
    gsize count = strspn(text, G_CSET_DIGITS);
    return count ? text + count : NULL;
}

static const char *after_sign(const char *text)
{
    return text + (*text == '-' || *text == '+');
}

/* Such as -5, -0.25 or -1.5e-07. */
static gboolean is_plain_number(const char *text)
{
    text = after_digits(after_sign(text));
    if (text && *text == '.')
        text = after_digits(text + 1);
    if (text && g_ascii_tolower(*text) == 'e')
        text = after_digits(after_sign(text + 1));
    return text && !*text;
}

/* A leading tab or return would start a formula too, but those arrive escaped. */
static gboolean is_formula(const char *text)
{
    while (*text == ' ')
        text++;
    return (*text == '=' || *text == '+' || *text == '-' || *text == '@') && !is_plain_number(text);
}

/* A semicolon is the separator in the spreadsheets of many countries. */
static gboolean needs_quotes(Bytes text)
{
    static const guint8 is_special[256] = {[','] = 1, [';'] = 1, ['"'] = 1, ['\n'] = 1};
    guint8 found = 0;
    for (gsize i = 0; i < text.length; i++)
        found |= is_special[(guint8)text.data[i]];
    return found;
}

static void append_cell(Output *output, Bytes text)
{
    GString *line = output->line;
    if (is_formula(text.data)) {
        g_autofree char *safe = g_strdup_printf("\\x%02X%s", *text.data, text.data + 1);
        output->formulas++;
        append_cell(output, bytes_of(safe));
    } else if (needs_quotes(text)) {
        gsize start = line->len;
        g_string_set_size(line, start + csv_write(NULL, 0, text.data, text.length));
        csv_write(line->str + start, line->len - start, text.data, text.length);
    } else {
        bytes_append(line, text);
    }
}

static void write_line(Output *output, gboolean is_header)
{
    guint count = output->grid->columns->len;
    for (guint i = 0; i < count; i++) {
        const GridColumn *column = grid_column(output->grid, i);
        append_cell(output, is_header ? bytes_of(column->title) : bytes_of_string(column->text));
        g_string_append_c(output->line, i + 1 == count ? '\n' : ',');
    }
    (void)fwrite_unlocked(output->line->str, 1, output->line->len, output->stream);
    g_string_truncate(output->line, 0);
}

static void write_header(Output *output)
{
    if (!output->started && !output->headless)
        write_line(output, TRUE);
    output->started = TRUE;
}

static void write_row(Output *output, const Datum *data)
{
    write_header(output);
    for (guint line = 0; grid_fill(output->grid, data, line); line++)
        write_line(output, FALSE);
}

static void end(Output *output, gboolean complete)
{
    if (complete)
        write_header(output);
}

const Format CSV_FORMAT = {GRID_CSV, write_row, end};
