#include "jobs/input/cells.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"

#define SEPARATORS ",\t;|"
#define SPACES " \t"
#define GAP "  " /* between the columns of an aligned table */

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

static Bytes text_of(const json_t *value, GStringChunk *arena)
{
    if (!value || json_is_null(value))
        return bytes_of("");
    if (json_is_string(value))
        return bytes_copy(arena, (Bytes){json_string_value(value), json_string_length(value)});
    char *dumped = json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT);
    Bytes text = bytes_copy(arena, bytes_of(dumped));
    free(dumped);
    return text;
}

static void add_member(Cells *cells, const char *name, const json_t *value)
{
    Bytes title = bytes_copy(cells->arena, bytes_of(name));
    Bytes text = text_of(value, cells->arena);
    g_array_append_val(cells->titles, title);
    g_array_append_val(cells->items, text);
}

/* Each member of the object is a cell, and its name the title. null gives an empty cell. A row that
 * rowscope printed gives the columns of its CSV form: `key`, and then the members of `fields`. */
static gboolean split_json(Cells *cells, Bytes line, GError **error)
{
    json_error_t problem;
    json_t *object = cells->object =
        json_loadb(line.data, line.length, JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL, &problem);
    if (!json_is_object(object))
        return user_fail(error, "it is not a JSON object: %s",
                         object ? "it is an array" : problem.text);
    json_t *members = json_object_get(object, "fields");
    if (json_is_object(members))
        add_member(cells, "key", json_object_get(object, "key"));
    else
        members = object;
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(members, name, value) add_member(cells, name, value);
    return cells->items->len || user_fail(error, "it is an empty JSON object");
}

/* Where the text after the next gap begins, or NULL. */
static const char *after_gap(const char *text)
{
    const char *gap = strstr(text, GAP);
    const char *next = gap ? gap + strspn(gap, " \r\n") : "";
    return *next ? next : NULL;
}

/* Whether the line is the header of a table as `-f table` prints it: at least two upper-case
 * titles, with two or more spaces between them. */
static gboolean read_aligned_header(const char *line, Alignment *alignment)
{
    const char *title = line + strspn(line, " ");
    if (!g_str_has_prefix(title + strspn(title, G_CSET_A_2_Z "_"), GAP))
        return FALSE;
    for (alignment->count = 0; title && alignment->count < ALIGNED_MAX_COLUMNS;
         title = after_gap(title))
        alignment->starts[alignment->count++] = (guint)(title - line);
    alignment->starts[0] = 0;
    return !title && alignment->count > 1;
}

/* A cell that is wider than its column moves the rest of its line, and so does a wide character. */
static gboolean is_under_titles(const Alignment *alignment, const char *line, gsize length)
{
    for (guint i = 1; i < alignment->count && alignment->starts[i] < length + strlen(GAP); i++)
        if (!g_str_has_prefix(line + alignment->starts[i] - strlen(GAP), GAP))
            return FALSE;
    return g_str_is_ascii(line);
}

static void add_stripped(Cells *cells, Bytes text)
{
    char *copy = g_string_chunk_insert_len(cells->arena, text.data, (gssize)text.length);
    Bytes cell = bytes_of(g_strstrip(copy));
    g_array_append_val(cells->items, cell);
}

/* Fails if it is not clear where each column is; the cells are then the pieces between the gaps. */
static gboolean split_aligned(Cells *cells, const Alignment *alignment, Bytes line, GError **error)
{
    g_autofree char *text = bytes_to_text(line);
    Bytes whole = bytes_of(text);
    if (whole.length < line.length)
        return user_fail(error, "it has a zero byte");
    if (is_under_titles(alignment, text, whole.length)) {
        for (guint i = 0; i < alignment->count; i++) {
            gsize end = i + 1 < alignment->count ? alignment->starts[i + 1] : whole.length;
            add_stripped(cells, bytes_skip(bytes_head(whole, end), alignment->starts[i]));
        }
        return TRUE;
    }
    for (const char *cell = text + strspn(text, " "); cell;) {
        const char *next = after_gap(cell);
        add_stripped(cells, next ? (Bytes){cell, (gsize)(next - cell)} : bytes_of(cell));
        cell = next;
    }
    return cells->items->len == alignment->count ||
           user_fail(error, "it is not clear where its columns begin; make the file with -f csv");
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
    gboolean split = dialect->syntax == SYNTAX_JSON
                         ? split_json(cells, line.text, error)
                         : split_aligned(cells, &dialect->alignment, line.text, error);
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
        read_aligned_header(cells->raw->str, &dialect.alignment)) {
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
