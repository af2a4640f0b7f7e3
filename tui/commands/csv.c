/* CSV with a header, safe to open in a spreadsheet. */
#include <csv.h>
#include <string.h>

#include "tui/commands/format.h"

static gboolean is_plain_number(const char *text)
{
    text += *text == '-' || *text == '+';
    gsize whole = strspn(text, G_CSET_DIGITS);
    gsize fraction = text[whole] == '.' ? strspn(text + whole + 1, G_CSET_DIGITS) : 0;
    return whole > 0 && text[whole + (fraction ? fraction + 1 : 0)] == '\0';
}

/* A leading tab or return would start a formula too, but those arrive escaped. */
static gboolean is_formula(const char *text)
{
    const char *start = text + strspn(text, " ");
    return *start && strchr("=+-@", *start) && !is_plain_number(start);
}

static void write_cell(FILE *stream, const char *text, gboolean is_last)
{
    g_autofree char *defused =
        is_formula(text) ? g_strdup_printf("\\x%02X%s", *text, text + 1) : NULL;
    if (defused)
        text = defused;
    /* A semicolon is the separator in the spreadsheets of many countries. */
    if (strpbrk(text, ",;\"\n"))
        csv_fwrite(stream, text, strlen(text));
    else
        (void)fputs(text, stream);
    (void)putc(is_last ? '\n' : ',', stream);
}

static void write_header(Output *output)
{
    guint count = output->grid->columns->len;
    for (guint i = 0; !output->started && !output->headless && i < count; i++)
        write_cell(output->stream, grid_column(output->grid, i)->title, i + 1 == count);
    output->started = TRUE;
}

static void write_row(Output *output, const Datum *data)
{
    guint count = output->grid->columns->len;
    write_header(output);
    for (guint line = 0; grid_fill(output->grid, data, line); line++)
        for (guint i = 0; i < count; i++)
            write_cell(output->stream, grid_column(output->grid, i)->text->str, i + 1 == count);
}

static void end(Output *output, gboolean complete)
{
    if (complete)
        write_header(output);
}

const Format CSV_FORMAT = {write_row, end};
