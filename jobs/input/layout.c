#include "jobs/input/layout.h"

#include <string.h>

#include "base/error.h"
#include "jobs/input/json_cells.h"

enum {
    TITLE_LINES = 30, /* the most that may come before the header or the first record */
    DATE_LINES = 5000,
    MAX_NOTES = 20,
    /* With fewer columns of numbers and times, a line of words may well be a bad record. */
    TYPED_COLUMNS_FOR_HEADER = 3,
};

void file_layout_clear(FileLayout *layout)
{
    g_clear_error(&layout->bad_header);
    g_ptr_array_unref(layout->notes);
    g_string_chunk_free(layout->headers);
    g_string_free(layout->json_titles, TRUE);
    g_string_free(layout->unused, TRUE);
    g_hash_table_unref(layout->noted);
}

void file_layout_note(FileLayout *layout, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (layout->note_count++ < MAX_NOTES)
        g_ptr_array_add(layout->notes, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

static guint count_bits(guint32 fields)
{
    return (guint)__builtin_popcount(fields);
}

/* The fields that have a column and are not text. */
static guint32 typed_fields(const FileLayout *layout)
{
    guint32 typed = 0;
    for (int field = 0; field < layout->scheme->field_count; field++)
        if (layout->scheme->fields[field].type != FIELD_TEXT)
            typed |= 1U << field;
    return typed & layout->columns.fields;
}

static gboolean has_enough_cells(const FileLayout *layout)
{
    return layout->cells->filled >= count_bits(column_map_needed(layout->scheme));
}

/* How many cells hold the number, phone or time that their column is for. */
static guint count_values(const FileLayout *layout)
{
    const FieldStyle lenient = {.dates = DATES_DAY_FIRST};
    guint32 typed = typed_fields(layout);
    guint count = 0;
    for (int field = 0; field < layout->scheme->field_count; field++)
        if (typed & 1U << field &&
            field_parse(layout->scheme, field, cells_at(layout->cells, layout->columns.of[field]),
                        &lenient, layout->cells->arena, &(Value){0}, NULL))
            count++;
    return count;
}

static gboolean is_header(const Scheme *scheme, const ColumnMap *titled)
{
    return count_bits(titled->fields) >= (guint)MIN(scheme->field_count, 2);
}

static void find_unused(FileLayout *layout, const GArray *titles)
{
    g_auto(GStrv) named = g_strsplit(layout->named_columns ? layout->named_columns : "", ",", -1);
    GString *unused = g_string_truncate(layout->unused, 0);
    column_map_append_unused(&layout->columns, layout->scheme, titles, g_strv_length(named),
                             unused);
    json_cells_append_unused(layout->cells->object, unused);
    if (unused->len && layout->note_count < MAX_NOTES &&
        g_hash_table_add(layout->noted, g_strdup(unused->str)))
        file_layout_note(layout,
                         "these columns are not read, since they are not fields of %s: %.500s",
                         layout->scheme->name, unused->str);
}

static gboolean map_json(FileLayout *layout, const char *where, GError **error)
{
    const GArray *titles = layout->cells->titles;
    g_autoptr(GString) joined = g_string_new(NULL);
    for (guint i = 0; i < titles->len; i++)
        bytes_append(g_string_append_c(joined, '\n'), g_array_index(titles, Bytes, i));
    if (layout->named_columns || g_string_equal(joined, layout->json_titles))
        return TRUE;
    ColumnMap map = column_map_by_titles(layout->scheme, titles);
    if (!column_map_check(&map, layout->scheme, where, error))
        return FALSE;
    layout->columns = map;
    layout->style.is_escaped = map.has_row_key;
    g_string_assign(layout->json_titles, joined->str);
    find_unused(layout, titles);
    return TRUE;
}

gboolean file_layout_split(FileLayout *layout, guint ahead, GError **error)
{
    return cells_split(layout->cells, &layout->dialect, layout->lines, ahead, error) &&
           (layout->cells->titles->len == 0 || map_json(layout, "it", error));
}

/* Spaces around text are part of it, unless the file also puts them around titles or numbers. */
static void find_padding(FileLayout *layout, guint ahead, gboolean on_header)
{
    guint32 typed = typed_fields(layout);
    Dialect *dialect = &layout->dialect;
    dialect->keeps_spaces = dialect->syntax == SYNTAX_CSV && layout->columns.fields != typed;
    if (!dialect->keeps_spaces)
        return;
    cells_split(layout->cells, dialect, layout->lines, ahead, NULL);
    for (int field = 0; field < layout->scheme->field_count; field++)
        if ((on_header || typed & 1U << field) &&
            cell_has_outer_space(cells_at(layout->cells, layout->columns.of[field])))
            dialect->keeps_spaces = FALSE;
    if (!dialect->keeps_spaces)
        file_layout_note(layout,
                         "the file has spaces around its %s, so those around text are dropped too; "
                         "put text in quotes to keep them",
                         on_header ? "titles" : "numbers");
}

/* One date such as 13/02/2019 settles the order up to the next header, if none contradicts it. */
static void find_date_order(FileLayout *layout)
{
    const Cells *cells = layout->cells;
    guint seen = 0;
    Line line;
    for (guint ahead = 0; ahead < DATE_LINES && lines_peek(layout->lines, ahead, &line, NULL);
         ahead += cells->line_count) {
        file_layout_split(layout, ahead, NULL);
        const ColumnMap *map = &layout->columns;
        const char *text =
            cells_at(cells, map->date >= 0 ? map->date : map->of[layout->scheme->time_field]).data;
        gboolean is_next_header = cells->filled > 1 && !strpbrk(cells->raw->str, G_CSET_DIGITS) &&
                                  !g_str_equal(cells->raw->str, layout->header);
        if (strspn(text, G_CSET_DIGITS) > 2 || is_next_header)
            break;
        seen |= field_date_order(text);
    }
    if (seen == DATES_DAY_FIRST || seen == DATES_MONTH_FIRST) {
        layout->style.dates = seen;
        file_layout_note(layout, "dates are read with the %s first, since some allow only that",
                         seen == DATES_DAY_FIRST ? "day" : "month");
    }
}

/* For when the dialect and the columns are known, and the next line is the first record. */
static void begin_records(FileLayout *layout)
{
    const Scheme *scheme = layout->scheme;
    layout->style = (FieldStyle){.dates = layout->named_dates,
                                 .comma_may_be_decimal = layout->dialect.separator != ',',
                                 .is_escaped = layout->columns.has_row_key};
    if (scheme->time_field >= 0 && !layout->named_dates)
        find_date_order(layout);
    guint32 flag = scheme->mirror.flag < 0 ? 0 : 1U << scheme->mirror.flag;
    g_autofree char *absent = scheme_field_names(scheme, ~layout->columns.fields & ~flag);
    if (*absent)
        file_layout_note(layout, "there is no column for %s, so it is left empty", absent);
    if (layout->columns.fields & flag)
        file_layout_note(layout,
                         "there is a column for %s, so each line is one row and not a whole call",
                         scheme->fields[scheme->mirror.flag].name);
    if (layout->style.is_escaped && layout->columns.fields != typed_fields(layout) &&
        layout->dialect.syntax != SYNTAX_JSON)
        file_layout_note(layout, "the file begins with a key column, as rowscope's output does, so "
                                 "\\xNN in text is read as one byte");
}

static void keep_header(FileLayout *layout)
{
    layout->header = g_string_chunk_insert_const(layout->headers, layout->cells->raw->str);
}

/* The header is the next line, and has been split. */
static void begin_under_header(FileLayout *layout, const Dialect *dialect, const ColumnMap *titled)
{
    layout->dialect = *dialect;
    if (!layout->named_columns)
        layout->columns = *titled;
    layout->columns.width = MAX(layout->columns.width, titled->width);
    layout->columns.has_row_key = titled->has_row_key;
    g_clear_error(&layout->bad_header);
    keep_header(layout);
    find_unused(layout, layout->cells->items);
    find_padding(layout, 0, TRUE);
    lines_skip(layout->lines, layout->cells->line_count);
    begin_records(layout);
}

/* What the lines before the header or the first record look like. */
typedef struct {
    guint ahead;          /* how many there are so far */
    guint title_lines;    /* how many of the first of them cannot be records */
    guint last_words;     /* the number of the last of those that is not blank, or 0 */
    guint unknown_header; /* the number of a line that is as wide as a header, or 0 */
} Opening;

static void skip_title(FileLayout *layout, guint count, guint last_words)
{
    const char *name = lines_name(layout->lines);
    if (last_words == 1)
        file_layout_note(layout, "line 1 of %s is skipped as a title", name);
    else if (last_words)
        file_layout_note(layout, "lines 1 to %u of %s are skipped as a title", last_words, name);
    lines_skip(layout->lines, count);
}

/* A line that could be a damaged record is not a title: it is read, and rejected. */
static gboolean is_title(const FileLayout *layout, guint values)
{
    const Cells *cells = layout->cells;
    const char *start = cells->raw->str + strspn(cells->raw->str, " \t\"'=+(,;|");
    gboolean starts_with_text = FALSE;
    for (int field = 0; field < layout->scheme->field_count; field++)
        if (layout->columns.of[field] == 0 && layout->scheme->fields[field].type == FIELD_TEXT)
            starts_with_text = TRUE;
    if (values || g_ascii_isdigit(*start) || *start == '{')
        return FALSE;
    /* With --columns, a header may have any names. */
    return !starts_with_text || cells->items->len == 1 || cells->filled == 0 ||
           (layout->named_columns && has_enough_cells(layout));
}

static void pass_line(FileLayout *layout, Opening *opening, guint values)
{
    const Cells *cells = layout->cells;
    if (has_enough_cells(layout) && cells->filled)
        opening->unknown_header = opening->ahead + 1;
    if (opening->title_lines == opening->ahead && is_title(layout, values)) {
        opening->title_lines += cells->line_count;
        if (cells->filled)
            opening->last_words = opening->title_lines;
        if (opening->unknown_header == opening->ahead + 1)
            keep_header(layout);
    }
    opening->ahead += cells->line_count;
}

static gboolean start_at_header(FileLayout *layout, const Opening *opening, const Dialect *dialect,
                                const ColumnMap *titled, GError **error)
{
    g_autofree char *where = g_strdup_printf("the header on line %u of %s", opening->ahead + 1,
                                             lines_name(layout->lines));
    if (!layout->named_columns && !column_map_check(titled, layout->scheme, where, error))
        return FALSE;
    skip_title(layout, opening->ahead,
               opening->title_lines == opening->ahead ? opening->last_words : opening->ahead);
    begin_under_header(layout, dialect, titled);
    return TRUE;
}

static gboolean start_at_record(FileLayout *layout, const Opening *opening, GError **error)
{
    const char *name = lines_name(layout->lines);
    g_autofree char *where = g_strdup_printf("line %u of %s", opening->ahead + 1, name);
    if (layout->dialect.syntax == SYNTAX_JSON) {
        if (!map_json(layout, where, error))
            return FALSE;
    } else if (opening->unknown_header && !layout->named_columns) {
        return user_fail(error,
                         "the header on line %u of %s has names that the scheme does not know; say "
                         "what each column holds with --columns",
                         opening->unknown_header, name);
    } else if (!typed_fields(layout)) {
        file_layout_note(layout, "%s names no fields, so it is read as a record", where);
    }
    find_padding(layout, opening->ahead, FALSE);
    skip_title(layout, opening->title_lines, opening->last_words);
    begin_records(layout);
    return TRUE;
}

static gboolean refuse_encoding(const FileLayout *layout, guint ahead, const char *example,
                                GError **error)
{
    return user_fail(error,
                     "line %u of %s is not UTF-8 text; name its character set, as in --encoding %s",
                     ahead + 1, lines_name(layout->lines), example);
}

static gboolean find_start(FileLayout *layout, GError **error)
{
    const Scheme *scheme = layout->scheme;
    const char *name = lines_name(layout->lines);
    Opening opening = {0};
    GError *failure = NULL;
    for (Line line; opening.ahead < TITLE_LINES &&
                    lines_peek(layout->lines, opening.ahead, &line, &failure);) {
        if (line.too_long)
            return user_fail(error, "line %u of %s is longer than %d MB", opening.ahead + 1, name,
                             LINE_MAX_LENGTH >> 20);
        gboolean is_utf8 = g_utf8_validate_len(line.text.data, line.text.length, NULL);
        if (memchr(line.text.data, 0, line.text.length))
            return refuse_encoding(layout, opening.ahead, "UTF-16", error);

        Dialect dialect = cells_split_titles(layout->cells, layout->lines, opening.ahead);
        ColumnMap titled = column_map_by_titles(scheme, layout->cells->items);
        if (dialect.syntax != SYNTAX_JSON && (is_header(scheme, &titled) || titled.has_row_key))
            return start_at_header(layout, &opening, &dialect, &titled, error);

        layout->dialect = cells_split_any(layout->cells, layout->lines, opening.ahead);
        guint values = count_values(layout);
        if (layout->dialect.syntax == SYNTAX_JSON || values > 1 ||
            (has_enough_cells(layout) && (values || !typed_fields(layout))))
            return start_at_record(layout, &opening, error);
        if (!is_utf8)
            return refuse_encoding(layout, opening.ahead, "GB18030", error);
        pass_line(layout, &opening, values);
    }
    Line first;
    if (!failure && lines_peek(layout->lines, 0, &first, NULL) && first.text.length &&
        strchr("[{", *first.text.data))
        return user_fail(error,
                         "if %s is JSON, it must have one object on each line, as `jq -c` "
                         "prints it",
                         name);
    return call_succeeded(&failure, error) &&
           user_fail(error,
                     "%s has no header that names the fields of %s, and no line of %u columns that "
                     "holds them",
                     name, scheme->name, layout->columns.width);
}

gboolean file_layout_find(FileLayout *layout, GError **error)
{
    layout->header = "";
    layout->notes = g_ptr_array_new_with_free_func(g_free);
    layout->headers = g_string_chunk_new(256);
    layout->json_titles = g_string_new(NULL);
    layout->unused = g_string_new(NULL);
    layout->noted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    layout->columns = column_map_by_position(layout->scheme);
    return (!layout->named_columns ||
            column_map_by_names(layout->scheme, layout->named_columns, &layout->columns, error)) &&
           find_start(layout, error);
}

/* A quick test, since it runs on every line that is bad or has only text. */
static gboolean may_be_header(const FileLayout *layout, gboolean is_bad)
{
    const Cells *cells = layout->cells;
    if (is_bad) {
        guint digits = 0;
        for (const char *at = cells->raw->str; *at && digits <= strlen("yyyy"); at++)
            digits = g_ascii_isdigit(*at) ? digits + 1 : 0;
        return digits <= strlen("yyyy");
    }
    guint names = 0;
    for (guint i = 0; i < cells->filled; i++) {
        Bytes cell = cells_at(cells, (int)i);
        if (g_utf8_validate_len(cell.data, cell.length, NULL) &&
            scheme_field_named(layout->scheme, cell.data) >= 0)
            names++;
    }
    return names > 1;
}

/* Whether the line is made of different words, where a record has numbers and times. */
static gboolean is_unknown_header(const FileLayout *layout, const ColumnMap *titled)
{
    const Cells *cells = layout->cells;
    if (!has_enough_cells(layout) || strpbrk(cells->raw->str, G_CSET_DIGITS) ||
        (!titled->fields && count_bits(typed_fields(layout)) < TYPED_COLUMNS_FOR_HEADER))
        return FALSE;
    g_autoptr(GHashTable) words = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < cells->filled; i++) {
        Bytes cell = cells_at(cells, (int)i);
        if (cell.length == 0 || !g_hash_table_add(words, (gpointer)cell.data))
            return FALSE;
    }
    return TRUE;
}

static gboolean is_repeat(const FileLayout *layout)
{
    const char *line = layout->cells->raw->str;
    gsize length = strlen(layout->header);
    while (length && strchr("\r\n", layout->header[length - 1]))
        length--;
    return length && strncmp(line, layout->header, length) == 0 &&
           line[length + strspn(line + length, "\r\n")] == '\0';
}

gboolean file_layout_take_later_header(FileLayout *layout, gboolean is_bad)
{
    Cells *cells = layout->cells;
    if ((!is_bad && typed_fields(layout)) || layout->dialect.syntax == SYNTAX_JSON)
        return FALSE;
    Line line;
    lines_peek(layout->lines, 0, &line, NULL);
    if (is_repeat(layout)) {
        if (!typed_fields(layout))
            file_layout_note(layout,
                             "line %" G_GUINT64_FORMAT " repeats the header, and is skipped",
                             line.number);
        g_clear_error(&layout->bad_header);
        lines_skip(layout->lines, cells->line_count);
        return TRUE;
    }
    if (!may_be_header(layout, is_bad))
        return FALSE;

    Dialect dialect = cells_split_titles(cells, layout->lines, 0);
    ColumnMap titled = column_map_by_titles(layout->scheme, cells->items);
    gboolean is_known = is_header(layout->scheme, &titled);
    gboolean is_usable = is_known && column_map_check(&titled, layout->scheme, "", NULL);
    if (is_usable && (!layout->named_columns || column_map_equal(&titled, &layout->columns))) {
        if (!column_map_equal(&titled, &layout->columns))
            file_layout_note(layout,
                             "line %" G_GUINT64_FORMAT
                             " is a new header, and the lines under it are read in its order",
                             line.number);
        begin_under_header(layout, &dialect, &titled);
        return TRUE;
    }
    if (is_known || is_unknown_header(layout, &titled)) {
        g_clear_error(&layout->bad_header);
        user_fail(&layout->bad_header,
                  "the order of the columns is unknown, since line %" G_GUINT64_FORMAT
                  " looks like a header with other names; load that part on its own, with "
                  "--columns, or delete that line",
                  line.number);
    }
    return FALSE;
}
