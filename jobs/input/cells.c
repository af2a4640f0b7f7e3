#include "jobs/input/cells.h"

#include <string.h>

#include "base/error.h"
#include "jobs/input/json_cells.h"

#define SEPARATORS ",\t;|"
#define SPACES " \t"

enum {
    TITLE_LINES = 30, /* the most that may come before the header or the first record */
    MAX_LINES = 100,  /* in one record, so that a stray quote cannot take the rest of the file */
};

/* One run of libcsv over a record. */
typedef struct {
    Cells *cells;
    const Dialect *dialect;
    gsize cell_start; /* in `cells->raw` */
    gsize given;      /* how much of `cells->raw` the parser has been given */
    gboolean ended;
} Splitter;

void cells_init(Cells *cells)
{
    *cells = (Cells){.items = g_array_new(FALSE, FALSE, sizeof(Bytes)),
                     .titles = g_array_new(FALSE, FALSE, sizeof(Bytes)),
                     .arena = g_string_chunk_new(1024),
                     .raw = g_string_new(NULL)};
    csv_init(&cells->parser, 0);
}

void cells_clear(Cells *cells)
{
    csv_free(&cells->parser);
    json_decref(cells->object);
    g_array_unref(cells->items);
    g_array_unref(cells->titles);
    g_string_chunk_free(cells->arena);
    g_string_free(cells->raw, TRUE);
}

static void forget_record(Cells *cells)
{
    g_array_set_size(cells->items, 0);
    g_array_set_size(cells->titles, 0);
    json_decref(g_steal_pointer(&cells->object));
    g_string_chunk_clear(cells->arena);
    g_string_truncate(cells->raw, 0);
    cells->filled = cells->line_count = 0;
}

static void add_line(Cells *cells, Line line)
{
    bytes_append(cells->raw, line.text);
    g_string_append(cells->raw, line.end);
    cells->line_count++;
}

static void take_cell(void *text, size_t length, void *data)
{
    Splitter *splitter = data;
    Cells *cells = splitter->cells;
    Bytes cell = {text, length};
    /* libcsv drops the spaces around a cell, so one with no quotes is taken from the line. */
    if (splitter->dialect->keeps_spaces) {
        Bytes written = {cells->raw->str + splitter->cell_start,
                         splitter->given - 1 - splitter->cell_start};
        gsize indent = strspn(written.data, SPACES);
        if (indent >= written.length || written.data[indent] != '"')
            cell = written;
        splitter->cell_start = splitter->given;
    }
    cell = bytes_copy(cells->arena, cell);
    g_array_append_val(cells->items, cell);
    if (length)
        cells->filled = cells->items->len;
}

static void end_record(int last G_GNUC_UNUSED, void *splitter)
{
    ((Splitter *)splitter)->ended = TRUE;
}

static Splitter begin_csv(Cells *cells, const Dialect *dialect, unsigned char options)
{
    forget_record(cells);
    csv_set_opts(&cells->parser, 0);
    csv_fini(&cells->parser, NULL, NULL, NULL);
    csv_set_opts(&cells->parser, options | CSV_REPALL_NL);
    csv_set_delim(&cells->parser, (unsigned char)dialect->separator);
    return (Splitter){.cells = cells, .dialect = dialect};
}

/* To keep spaces, the parser gets pieces that end where a cell can end. */
static gboolean parse_line(Splitter *splitter, Line line)
{
    Cells *cells = splitter->cells;
    const char ends[] = {splitter->dialect->separator, '\r', '\n', '\0'};
    add_line(cells, line);
    while (splitter->given < cells->raw->len) {
        const char *piece = cells->raw->str + splitter->given;
        gsize length = splitter->dialect->keeps_spaces ? strcspn(piece, ends) + 1
                                                       : cells->raw->len - splitter->given;
        splitter->given += length;
        if (csv_parse(&cells->parser, piece, length, take_cell, end_record, splitter) != length)
            return FALSE;
    }
    return TRUE;
}

static gboolean split_csv(Cells *cells, const Dialect *dialect, Lines *lines, guint ahead,
                          Line line)
{
    Splitter splitter = begin_csv(cells, dialect, 0);
    if (parse_line(&splitter, line) && splitter.ended)
        return TRUE;

    /* Only a record whose quotes are all correct may have several lines. */
    gsize first_length = cells->raw->len;
    splitter = begin_csv(cells, dialect, CSV_STRICT);
    while (parse_line(&splitter, line) && !splitter.ended && cells->line_count < MAX_LINES &&
           cells->raw->len < LINE_MAX_LENGTH &&
           lines_peek(lines, ahead + cells->line_count, &line, NULL) && !line.too_long)
        continue;
    if (!splitter.ended) {
        g_string_truncate(cells->raw, first_length);
        cells->line_count = 1;
    }
    return splitter.ended;
}

gboolean cells_split(Cells *cells, const Dialect *dialect, Lines *lines, guint ahead,
                     GError **error)
{
    Line line;
    lines_peek(lines, ahead, &line, NULL);
    if (dialect->syntax == SYNTAX_CSV)
        return split_csv(cells, dialect, lines, ahead, line) ||
               user_fail(error, "a quote is not closed");

    forget_record(cells);
    add_line(cells, line);
    if (strspn(cells->raw->str, SPACES "\r\n") == cells->raw->len)
        return TRUE;
    gboolean split =
        dialect->syntax == SYNTAX_JSON
            ? json_cells_split(line.text, &cells->object, cells->arena, cells->titles, cells->items,
                               error)
            : aligned_split(&dialect->alignment, line.text, cells->arena, cells->items, error);
    cells->filled = cells->items->len;
    return split;
}

Dialect cells_split_any(Cells *cells, Lines *lines, guint ahead)
{
    Dialect best = {.syntax = SYNTAX_JSON};
    if (cells_split(cells, &best, lines, ahead, NULL) && cells->filled)
        return best;
    best = (Dialect){.separator = *SEPARATORS};
    guint most = 0;
    for (const char *separator = SEPARATORS; *separator; separator++) {
        if (cells_split(cells, &(Dialect){.separator = *separator}, lines, ahead, NULL) &&
            cells->filled > most) {
            most = cells->filled;
            best.separator = *separator;
        }
    }
    cells_split(cells, &best, lines, ahead, NULL);
    return best;
}

Dialect cells_split_titles(Cells *cells, Lines *lines, guint ahead)
{
    Dialect dialect = cells_split_any(cells, lines, ahead);
    if (dialect.syntax == SYNTAX_CSV && cells->items->len == 1 &&
        aligned_read_header(cells->raw->str, &dialect.alignment)) {
        dialect.syntax = SYNTAX_ALIGNED;
        cells_split(cells, &dialect, lines, ahead, NULL);
    }
    return dialect;
}

gboolean header_search_next(HeaderSearch *search)
{
    if (search->ahead >= TITLE_LINES ||
        !lines_peek(search->lines, search->ahead, &search->line, &search->failure) ||
        search->line.too_long)
        return FALSE;
    search->dialect = cells_split_titles(search->cells, search->lines, search->ahead);
    /* Splitting may have read further, and moved the line's text. */
    return lines_peek(search->lines, search->ahead, &search->line, NULL);
}

Bytes cells_at(const Cells *cells, int column)
{
    return column >= 0 && (guint)column < cells->items->len
               ? g_array_index(cells->items, Bytes, column)
               : bytes_of("");
}

static gboolean is_space(char byte)
{
    return byte == ' ' || byte == '\t';
}

gboolean cell_has_outer_space(Bytes cell)
{
    return cell.length && (is_space(cell.data[0]) || is_space(cell.data[cell.length - 1]));
}
