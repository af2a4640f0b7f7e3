#include "net/input/cells.h"

enum {
    MAX_LINES = 100 /* in one record, so that a stray quote cannot swallow the file */
};

void cells_init(Cells *cells)
{
    *cells = (Cells){.separator = ',',
                     .items = g_array_new(FALSE, FALSE, sizeof(Bytes)),
                     .arena = g_string_chunk_new(1024),
                     .raw = g_string_new(NULL)};
    csv_init(&cells->parser, 0);
}

void cells_clear(Cells *cells)
{
    csv_free(&cells->parser);
    g_array_unref(cells->items);
    g_string_chunk_free(cells->arena);
    g_string_free(cells->raw, TRUE);
}

static void take_cell(void *text, size_t length, void *data)
{
    Cells *cells = data;
    g_array_append_vals(cells->items, (Bytes[]){bytes_copy(cells->arena, (Bytes){text, length})},
                        1);
    cells->filled = length ? cells->items->len : cells->filled;
}

static void end_record(int last G_GNUC_UNUSED, void *cells)
{
    ((Cells *)cells)->whole = TRUE;
}

static void begin(Cells *cells, unsigned char options)
{
    csv_set_opts(&cells->parser, 0);
    csv_fini(&cells->parser, NULL, NULL, NULL);
    csv_set_opts(&cells->parser, options | CSV_REPALL_NL);
    csv_set_delim(&cells->parser, (unsigned char)cells->separator);
    g_array_set_size(cells->items, 0);
    g_string_chunk_clear(cells->arena);
    g_string_truncate(cells->raw, 0);
    cells->filled = cells->line_count = 0;
    cells->whole = FALSE;
}

static gboolean feed(Cells *cells, Bytes line)
{
    gsize start = cells->raw->len;
    bytes_append(cells->raw, line);
    g_string_append_c(cells->raw, '\n');
    cells->line_count++;
    return csv_parse(&cells->parser, cells->raw->str + start, line.length + 1, take_cell,
                     end_record, cells) == line.length + 1;
}

gboolean cells_split(Cells *cells, Lines *lines, guint ahead, Line line)
{
    begin(cells, 0);
    if (feed(cells, line.text) && cells->whole)
        return TRUE;

    gsize first_length = cells->raw->len;
    begin(cells, CSV_STRICT);
    while (feed(cells, line.text) && !cells->whole && cells->line_count < MAX_LINES &&
           cells->raw->len < LINE_MAX_LENGTH &&
           lines_peek(lines, ahead + cells->line_count, &line, NULL) && !line.too_long)
        continue;
    if (!cells->whole) {
        g_string_truncate(cells->raw, first_length);
        cells->line_count = 1;
    }
    return cells->whole;
}

Bytes cells_at(const Cells *cells, int column)
{
    return column >= 0 && (guint)column < cells->items->len
               ? g_array_index(cells->items, Bytes, column)
               : bytes_of("");
}
