#include "jobs/input/key_reader.h"

#include <jansson.h>
#include <string.h>

#include "base/error.h"
#include "jobs/input/cells.h"
#include "jobs/input/quoted_list.h"

#define JSON_START "{\"key\":"
#define MARKDOWN_FENCE "```"
#define SHELL_CELL " column="
#define SHELL_TIME "timestamp="
/* Prompts and totals of hbase shell, a list's brackets, and a title. */
#define NOT_A_KEY                                                                                  \
    "^(hbase(\\(\\w+\\))?:\\d+.*>|ROW +COLUMN|\\d+ row\\(s\\)|Took [\\d.]+ seconds|=> |"           \
    "(\\[|\\],?|(row ?)?key)$)"

enum {
    MAX_KEY_LINE = 4 * KEY_MAX_LENGTH + 4 /* every byte as \xNN, in quotes */
};

static const char *const KEY_TITLES[] = {"key", "rowkey", "row key", "row_key", "row", NULL};
/* Titles of files that hold no row keys, such as a call log or a list of regions. */
static const char *const OTHER_TITLES[] = {
    "caller", "callee", "phone", "peer",  "time",  "seconds", "region", "start", "end",   "server",
    "table",  "salt",   "stop",  "month", "calls", "column",  "value",  "rank",  "count", NULL};

struct KeyReader {
    Lines *lines;
    GRegex *not_a_key;
    Cells cells;
    Dialect dialect;
    int column;  /* of the key; -1 until there is a header */
    guint width; /* of that header */

    GPtrArray *found; /* the keys of the last line */
    guint given;      /* how many of them have been returned */
    gint64 time;
};

static gboolean is_among(Bytes title, const char *const *titles)
{
    while (*titles && g_ascii_strcasecmp(title.data, *titles) != 0)
        titles++;
    return *titles != NULL;
}

static int key_column_in(const GArray *titles)
{
    for (guint i = 0; i < titles->len; i++)
        if (is_among(g_array_index(titles, Bytes, i), KEY_TITLES))
            return (int)i;
    return -1;
}

/* The line at `ahead` has been split as titles. If it is a header with a key column, this moves
 * past it, and the lines under it are read by it. */
static gboolean take_header(KeyReader *reader, guint ahead, Dialect dialect)
{
    Cells *cells = &reader->cells;
    int column = key_column_in(cells->items);
    guint width = cells->items->len;
    if (dialect.syntax == SYNTAX_JSON || column < 0 || strstr(cells->raw->str, "COLUMN+CELL"))
        return FALSE;
    /* A key can have the word "key" as one of its parts. Most such keys have digits too. */
    if ((column > 0 || dialect.separator == '|') && strpbrk(cells->raw->str, G_CSET_DIGITS))
        return FALSE;
    dialect.keeps_spaces = TRUE;
    cells_split(cells, &dialect, reader->lines, ahead, NULL);
    dialect.keeps_spaces = !cell_has_outer_space(cells_at(cells, column));
    Line next;
    if (lines_peek(reader->lines, ahead + 1, &next, NULL) && width > 1) {
        cells_split(cells, &dialect, reader->lines, ahead + 1, NULL);
        if (is_among(cells_at(cells, column), KEY_TITLES))
            return FALSE;
    }
    reader->dialect = dialect;
    reader->column = column;
    reader->width = width;
    lines_skip(reader->lines, ahead + 1);
    return TRUE;
}

static gboolean has_other_titles(const Cells *cells)
{
    guint count = 0;
    for (guint i = 0; i < cells->items->len; i++)
        if (is_among(cells_at(cells, (int)i), OTHER_TITLES))
            count++;
    return count > 1;
}

static gboolean find_start(KeyReader *reader, GError **error)
{
    HeaderSearch search = {.cells = &reader->cells, .lines = reader->lines};
    for (; header_search_next(&search); search.ahead++) {
        if (search.dialect.syntax == SYNTAX_JSON) {
            lines_skip(reader->lines, search.ahead);
            return TRUE;
        }
        gboolean is_other_header = has_other_titles(&reader->cells);
        if (take_header(reader, search.ahead, search.dialect))
            return TRUE;
        if (is_other_header)
            return user_fail(error,
                             "%s has no row keys: its header, on line %u, has no column called key",
                             lines_name(reader->lines), search.ahead + 1);
    }
    return call_succeeded(&search.failure, error);
}

KeyReader *key_reader_new(Lines *lines, GError **error)
{
    g_autoptr(KeyReader) reader = g_new(KeyReader, 1);
    *reader =
        (KeyReader){.lines = lines,
                    .not_a_key = g_regex_new(NOT_A_KEY, G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL),
                    .column = -1,
                    .found = g_ptr_array_new_with_free_func(g_free)};
    cells_init(&reader->cells);
    return find_start(reader, error) ? g_steal_pointer(&reader) : NULL;
}

void key_reader_free(KeyReader *reader)
{
    g_regex_unref(reader->not_a_key);
    cells_clear(&reader->cells);
    g_ptr_array_unref(reader->found);
    g_free(reader);
}

static void add_key(KeyReader *reader, const char *text)
{
    if (text && *text)
        g_ptr_array_add(reader->found, g_strdup(text));
}

/* rowscope puts the key first. The cells after it, which may be huge, are not parsed. */
static gboolean read_own_json(KeyReader *reader, const char *line, GError **error)
{
    json_auto_t *key =
        json_loads(line + strlen(JSON_START), JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, NULL);
    add_key(reader, json_string_value(key));
    return json_is_string(key) || json_is_null(key) ||
           user_fail(error, "its key is not a JSON string");
}

/* The line has been split as JSON. */
static gboolean read_other_json(KeyReader *reader, GError **error)
{
    int column = key_column_in(reader->cells.titles);
    add_key(reader, cells_at(&reader->cells, column).data);
    return column >= 0 || user_fail(error, "it is JSON, but has no member called key");
}

static gboolean read_under_header(KeyReader *reader, const char *line, GError **error)
{
    Cells *cells = &reader->cells;
    /* In a single column, a key that has no quotes may hold a separator. */
    if (reader->width == 1 && *line != '"') {
        g_autofree char *key = g_strdup(line);
        add_key(reader, reader->dialect.keeps_spaces ? key : g_strstrip(key));
        return TRUE;
    }
    /* A mistake after the key, such as a value that is too long, does no harm. */
    g_autoptr(GError) failure = NULL;
    cells_split(cells, &reader->dialect, reader->lines, 0, &failure);
    lines_skip(reader->lines, cells->line_count - 1);
    gboolean is_aligned = reader->dialect.syntax == SYNTAX_ALIGNED;
    if (failure && (cells->items->len <= (guint)reader->column || (is_aligned && reader->column)))
        return call_succeeded(&failure, error);
    const char *key = cells_at(cells, reader->column).data;
    if (!is_aligned || !g_str_equal(key, "-"))
        add_key(reader, key);
    return TRUE;
}

/* hbase shell prints a date, or in old versions epoch milliseconds. 0 if it has neither. */
static gint64 time_in_cell(const char *cell)
{
    const char *label = strstr(cell, SHELL_TIME);
    if (!label)
        return 0;
    const char *stamp = label + strlen(SHELL_TIME);
    g_autofree char *text = g_strndup(stamp, strcspn(stamp, ","));
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) date = g_date_time_new_from_iso8601(text, utc);
    if (date)
        return g_date_time_to_unix(date) * 1000;
    gint64 time = 0;
    return strlen(text) == 13 && bytes_to_number(bytes_of(text), &time) ? time : 0;
}

/* `edge` is where the cell begins. In a narrow terminal, the key continues on the next lines. */
static void read_shell_row(KeyReader *reader, const char *line, gsize edge)
{
    g_autoptr(GString) key = g_string_new_len(line, (gssize)edge);
    reader->time = time_in_cell(line + edge);
    for (Line next; key->len < MAX_KEY_LINE && lines_peek(reader->lines, 1, &next, NULL) &&
                    bytes_has_prefix(next.text, bytes_of(" ")) &&
                    !g_strstr_len(next.text.data, (gssize)next.text.length, SHELL_CELL);
         lines_skip(reader->lines, 1))
        bytes_append(key, bytes_skip(bytes_head(next.text, edge), 1));
    add_key(reader, g_strstrip(key->str));
}

static gboolean read_plain(KeyReader *reader, char *line, GError **error)
{
    if (g_regex_match(reader->not_a_key, g_strstrip(line), 0, NULL))
        return TRUE;
    if (g_str_equal(line, "{"))
        return user_fail(error, "JSON must have one object on each line, as `jq -c` prints it");
    if (quoted_list_read(line, reader->found))
        return reader->found->len < 2 || *line == '[' || strchr(",]", line[strlen(line) - 1]) ||
               user_fail(error, "it has several cells; add a header that calls one of them key");
    add_key(reader, line);
    return strlen(line) <= MAX_KEY_LINE || user_fail(error, "it is too long to be a key");
}

/* It may move past further lines that belong to this one. */
static gboolean read_line(KeyReader *reader, char *line, GError **error)
{
    if (g_str_has_prefix(line, JSON_START))
        return read_own_json(reader, line, error);
    if (g_str_has_prefix(line, MARKDOWN_FENCE))
        return TRUE;
    if (reader->column >= 0)
        return read_under_header(reader, line, error);
    if (*line == '{' &&
        cells_split(&reader->cells, &(Dialect){.syntax = SYNTAX_JSON}, reader->lines, 0, NULL))
        return read_other_json(reader, error);
    const char *cell = strstr(line, SHELL_CELL);
    if (!cell || cell <= line + strspn(line, " \t"))
        return read_plain(reader, line, error);
    read_shell_row(reader, line, (gsize)(cell - line));
    return TRUE;
}

/* Where outputs were joined, each has its own header. */
static gboolean may_be_later_header(const char *line)
{
    return g_ascii_strncasecmp(line, "key", 3) == 0 && strchr(" ,", line[3]);
}

gboolean key_reader_next(KeyReader *reader, PrintedKey *key, GError **error)
{
    for (Line line; reader->given == reader->found->len;) {
        if (!lines_peek(reader->lines, 0, &line, error))
            return FALSE;
        g_ptr_array_set_size(reader->found, 0);
        reader->given = 0;
        reader->time = 0;
        g_autofree char *text = bytes_to_text(line.text);
        if (may_be_later_header(text) &&
            take_header(reader, 0, cells_split_titles(&reader->cells, reader->lines, 0)))
            continue;
        gboolean is_read =
            strlen(text) == line.text.length
                ? read_line(reader, text, error)
                : user_fail(error,
                            "it has a zero byte; write it as \\x00, or give --encoding UTF-16");
        if (!is_read) {
            g_prefix_error(error, "line %" G_GUINT64_FORMAT " of %s: ", line.number,
                           lines_name(reader->lines));
            return FALSE;
        }
        lines_skip(reader->lines, 1);
    }
    *key = (PrintedKey){reader->found->pdata[reader->given++], reader->time};
    return TRUE;
}
