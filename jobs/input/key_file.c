#include "jobs/input/key_file.h"

#include <jansson.h>
#include <string.h>

#include "base/calendar.h"
#include "base/error.h"
#include "base/escape.h"
#include "jobs/input/cells.h"

#define MASKED "****"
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

struct KeyFile {
    Lines *lines;
    GRegex *not_a_key;
    Cells cells;
    Dialect dialect;
    int column;  /* of the key; -1 until there is a header */
    guint width; /* of that header */

    GPtrArray *found; /* the keys of the last line, as printed, with any \xNN */
    gint64 time;      /* when its cell was written, or 0 */
    guint next;       /* in `found` */

    guint title_lines;
    guint64 count, masked; /* of the keys so far */
    GString *last;
    GStringChunk *arena; /* for one key */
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
static gboolean take_header(KeyFile *reader, guint ahead, Dialect dialect)
{
    Cells *cells = &reader->cells;
    int column = key_column_in(cells->items);
    guint width = cells->items->len;
    if (column < 0 || strstr(cells->raw->str, "COLUMN+CELL"))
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

static gboolean find_start(KeyFile *reader, GError **error)
{
    HeaderSearch search = {.cells = &reader->cells, .lines = reader->lines};
    for (; header_search_next(&search); search.ahead++) {
        reader->title_lines = search.ahead;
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
    reader->title_lines = 0;
    return call_succeeded(&search.failure, error);
}

KeyFile *key_file_open(const char *path, const char *encoding, GCancellable *cancellable,
                       GError **error)
{
    Lines *lines = lines_open(path, encoding, cancellable, error);
    if (!lines)
        return NULL;
    g_autoptr(KeyFile) file = g_new(KeyFile, 1);
    *file = (KeyFile){.lines = lines,
                      .not_a_key = g_regex_new(NOT_A_KEY, G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL),
                      .column = -1,
                      .found = g_ptr_array_new_with_free_func(g_free),
                      .last = g_string_new(NULL),
                      .arena = g_string_chunk_new(256)};
    cells_init(&file->cells);
    return find_start(file, error) ? g_steal_pointer(&file) : NULL;
}

void key_file_free(KeyFile *file)
{
    g_regex_unref(file->not_a_key);
    cells_clear(&file->cells);
    g_ptr_array_unref(file->found);
    g_string_free(file->last, TRUE);
    g_string_chunk_free(file->arena);
    lines_free(file->lines);
    g_free(file);
}

const char *key_file_name(const KeyFile *file)
{
    return lines_name(file->lines);
}

guint key_file_title_lines(const KeyFile *file)
{
    return file->title_lines;
}

static void add_key(KeyFile *reader, const char *text)
{
    if (text && *text)
        g_ptr_array_add(reader->found, g_strdup(text));
}

/* rowscope puts the key first. The cells after it, which may be huge, are not parsed. */
static gboolean read_own_json(KeyFile *reader, const char *line, GError **error)
{
    json_auto_t *key =
        json_loads(line + strlen(JSON_START), JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, NULL);
    add_key(reader, json_string_value(key));
    return json_is_string(key) || json_is_null(key) ||
           user_fail(error, "its key is not a JSON string");
}

/* The line has been split as JSON. */
static gboolean read_other_json(KeyFile *reader, GError **error)
{
    int column = key_column_in(reader->cells.titles);
    add_key(reader, cells_at(&reader->cells, column).data);
    return column >= 0 || user_fail(error, "it is JSON, but has no member called key");
}

static gboolean read_under_header(KeyFile *reader, const char *line, GError **error)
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
    g_autoptr(GDateTime) date = g_date_time_new_from_iso8601(text, calendar_utc());
    if (date)
        return g_date_time_to_unix(date) * 1000;
    gint64 time = 0;
    return strlen(text) == 13 && bytes_to_number(bytes_of(text), &time) ? time : 0;
}

/* `edge` is where the cell begins. In a narrow terminal, the key continues on the next lines. */
static void read_shell_row(KeyFile *reader, const char *line, gsize edge)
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

/* The byte that Python's escape at the start of `text` stands for, or 0. It leaves \xNN alone. */
static char escaped_byte(const char *text)
{
    static const char letters[] = "nrt\"'\\";
    static const char bytes[] = "\n\r\t\"'\\";
    const char *found = text[0] == '\\' && text[1] ? strchr(letters, text[1]) : NULL;
    if (!found)
        return '\0';
    return bytes[found - letters];
}

/* `*at` is on the opening quote, and moves past the closing one. NULL if there is none. */
static char *read_quoted(const char **at, gboolean is_bytes)
{
    const char *start = *at;
    g_autoptr(GString) key = g_string_new(NULL);
    const char *next = start + 1;
    for (; *next && (*next != *start || next[1] == *start); next++) {
        char byte = escaped_byte(next);
        if (byte || *next == *start)
            next++;
        /* In a string, \\x00 is a printed key's \x00. In bytes, it is a backslash and x00. */
        if (byte && (byte != '\\' || is_bytes))
            escape_append_byte(key, byte);
        else
            g_string_append_c(key, *next);
    }
    if (!*next)
        return NULL;
    *at = next + 1;
    json_auto_t *json =
        is_bytes ? NULL
                 : json_loadb(start, (gsize)(*at - start), JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
    if (!json)
        return g_string_free(g_steal_pointer(&key), FALSE);
    return escape((Bytes){json_string_value(json), json_string_length(json)}, ESCAPE_MESSAGE);
}

/* Reads a line such as "a", or ["a", "b"] or b'a', and appends each key to `keys` as it is printed,
 * with \xNN for other bytes. The array owns the texts. FALSE, with nothing appended, if the line
 * holds anything else. */
static gboolean read_quoted_list(const char *line, GPtrArray *keys)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_free);
    const char *at = line + (*line == '[');
    for (gboolean more = TRUE; more;) {
        at += strspn(at, " ");
        gboolean is_bytes = *at == 'b';
        at += is_bytes;
        char *key = *at == '"' || *at == '\'' ? read_quoted(&at, is_bytes) : NULL;
        if (!key)
            return FALSE;
        g_ptr_array_add(found, key);
        gsize gap = strspn(at, " ,]");
        more = at[gap] != '\0';
        if (more && !memchr(at, ',', gap))
            return FALSE;
        at += gap;
    }
    g_ptr_array_extend_and_steal(keys, g_steal_pointer(&found));
    return TRUE;
}

static gboolean read_plain(KeyFile *reader, char *line, GError **error)
{
    if (g_regex_match(reader->not_a_key, g_strstrip(line), 0, NULL))
        return TRUE;
    if (g_str_equal(line, "{"))
        return user_fail(error, "JSON must have one object on each line, as `jq -c` prints it");
    if (read_quoted_list(line, reader->found))
        return reader->found->len < 2 || *line == '[' || strchr(",]", line[strlen(line) - 1]) ||
               user_fail(
                   error,
                   "it has several columns; add a header line, and give one column the name key");
    add_key(reader, line);
    return strlen(line) <= MAX_KEY_LINE || user_fail(error, "it is too long to be a key");
}

/* It may move past further lines that belong to this one. */
static gboolean read_line(KeyFile *reader, char *line, GError **error)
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

/* Puts the keys of the next line, if it has any, in `found`. FALSE at the end, and after a failure,
 * which sets `error`. */
static gboolean read_next_line(KeyFile *reader, GError **error)
{
    Line line;
    if (!lines_peek(reader->lines, 0, &line, error))
        return FALSE;
    g_ptr_array_set_size(reader->found, 0);
    reader->next = 0;
    reader->time = 0;
    g_autofree char *text = bytes_to_text(line.text);
    if (may_be_later_header(text) &&
        take_header(reader, 0, cells_split_titles(&reader->cells, reader->lines, 0)))
        return TRUE;
    gboolean is_read =
        strlen(text) == line.text.length
            ? read_line(reader, text, error)
            : user_fail(error, "it has a zero byte; write it as \\x00, or give --encoding UTF-16");
    if (is_read)
        lines_skip(reader->lines, 1);
    else
        g_prefix_error(error, "line %" G_GUINT64_FORMAT " of %s: ", line.number,
                       lines_name(reader->lines));
    return is_read;
}

/* The next key as it is printed. A scan may print a row's key once for each cell. */
static const char *next_text(KeyFile *file, GError **error)
{
    GError *failure = NULL;
    do {
        while (file->next < file->found->len) {
            const char *text = file->found->pdata[file->next++];
            if (g_str_equal(text, file->last->str))
                continue;
            file->count++;
            file->masked += strstr(text, MASKED) != NULL;
            return g_string_assign(file->last, text)->str;
        }
    } while (read_next_line(file, &failure));
    if (call_succeeded(&failure, error) && file->masked > file->count / 2)
        user_fail(error, "the keys in %s are hidden by %s; print them again without --mask",
                  key_file_name(file), MASKED);
    return NULL;
}

/* A backslash that begins no escape is itself. */
static Bytes parse_key(const char *text, GStringChunk *arena)
{
    Bytes key;
    return escape_parse(arena, text, &key, NULL) ? key : bytes_copy(arena, bytes_of(text));
}

gboolean key_file_next(KeyFile *file, TimedKey *key, GError **error)
{
    const char *text = next_text(file, error);
    g_string_chunk_clear(file->arena);
    if (text)
        *key = (TimedKey){.key = parse_key(text, file->arena), .time = file->time};
    return text != NULL;
}

typedef struct {
    gint64 time;
    char key[];
} Entry;

/* A reservoir sample: every key has the same chance to be kept. */
typedef struct {
    GPtrArray *kept; /* of Entry */
    guint most;
    guint64 count;
    GRand *random;
} Reservoir;

static void offer(Reservoir *reservoir, const char *key, gint64 time)
{
    guint64 place = reservoir->count++;
    if (place >= reservoir->most)
        place = (guint64)g_rand_double_range(reservoir->random, 0, (double)reservoir->count);
    if (place >= reservoir->most)
        return;
    g_ptr_array_set_size(reservoir->kept, (int)MIN(reservoir->count, reservoir->most));
    gsize size = strlen(key) + 1;
    Entry *entry = g_realloc(reservoir->kept->pdata[place], sizeof(Entry) + size);
    entry->time = time;
    memcpy(entry->key, key, size);
    reservoir->kept->pdata[place] = entry;
}

static GArray *collect(const GPtrArray *kept, GStringChunk *arena)
{
    GArray *keys = g_array_new(FALSE, FALSE, sizeof(TimedKey));
    g_autoptr(GHashTable) distinct = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < kept->len; i++) {
        Entry *entry = kept->pdata[i];
        TimedKey key = {.key = parse_key(entry->key, arena), .time = entry->time};
        if (key.key.length && g_hash_table_add(distinct, entry->key))
            g_array_append_val(keys, key);
    }
    return keys;
}

GArray *key_file_read(const char *path, const char *encoding, guint most, GStringChunk *arena,
                      GCancellable *cancellable, GError **error)
{
    g_autoptr(KeyFile) file = key_file_open(path, encoding, cancellable, error);
    if (!file)
        return NULL;
    g_autoptr(GPtrArray) kept = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    Reservoir reservoir = {.kept = kept, .most = most, .random = random};
    GError *failure = NULL;
    for (const char *text; (text = next_text(file, &failure));)
        offer(&reservoir, text, file->time);
    return call_succeeded(&failure, error) ? collect(kept, arena) : NULL;
}
