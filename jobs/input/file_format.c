#include "jobs/input/file_format.h"

#include <string.h>

#include "base/error.h"
#include "base/format.h"

enum {
    DATE_LINES = 5000,
    MAX_NOTES = 20,
    /* With fewer columns of numbers and times, a line of words may well be a bad record. */
    TYPED_COLUMNS_FOR_HEADER = 3,
};

void file_format_clear(FileFormat *format)
{
    g_clear_error(&format->bad_header);
    g_ptr_array_unref(format->notes);
    g_string_chunk_free(format->headers);
    g_string_free(format->json_titles, TRUE);
    g_string_free(format->unused, TRUE);
    g_hash_table_unref(format->noted);
}

void file_format_note(FileFormat *format, const char *message, ...)
{
    va_list arguments;
    va_start(arguments, message);
    if (format->note_count++ < MAX_NOTES)
        g_ptr_array_add(format->notes, g_strdup_vprintf(message, arguments));
    va_end(arguments);
}

static guint count_bits(guint32 fields)
{
    return (guint)__builtin_popcount(fields);
}

/* The fields that have a column and are not text. */
static guint32 typed_fields(const FileFormat *format)
{
    guint32 typed = 0;
    for (int field = 0; field < format->scheme->field_count; field++)
        if (format->scheme->fields[field].type != FIELD_TEXT)
            typed |= 1U << field;
    return typed & format->columns.fields;
}

static gboolean has_enough_cells(const FileFormat *format)
{
    return format->cells->filled >= count_bits(column_map_needed(format->scheme));
}

/* How many cells hold the number, phone or time that their column is for. */
static guint count_values(const FileFormat *format)
{
    const FieldStyle lenient = {.dates = DATES_DAY_FIRST};
    guint32 typed = typed_fields(format);
    guint count = 0;
    for (int field = 0; field < format->scheme->field_count; field++)
        if (typed & 1U << field &&
            field_parse(format->scheme, field, cells_at(format->cells, format->columns.of[field]),
                        &lenient, format->cells->arena, &(Value){0}, NULL))
            count++;
    return count;
}

static gboolean is_header(const Scheme *scheme, const ColumnMap *titled)
{
    return count_bits(titled->fields) >= (guint)MIN(scheme->field_count, 2);
}

/* Appends the names of the members that stand beside `fields` and say more than the row does.
 * Commas stand between them. `object` may be NULL. */
static void append_unused_members(json_t *object, GString *out)
{
    static const char *const of_row[] = {"key",   "fields", "salt", "salt_ok",
                                         "cells", "values", NULL};
    if (!json_is_object(json_object_get(object, "fields")))
        return;
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(object, name, value)
    {
        if (!g_strv_contains(of_row, name))
            g_string_append_printf(out, "%s%s", out->len ? ", " : "", name);
    }
}

static void find_unused(FileFormat *format, const GArray *titles)
{
    g_auto(GStrv) named = g_strsplit(format->named_columns ? format->named_columns : "", ",", -1);
    GString *unused = g_string_truncate(format->unused, 0);
    column_map_append_unused(&format->columns, format->scheme, titles, g_strv_length(named),
                             unused);
    append_unused_members(format->cells->object, unused);
    if (unused->len && format->note_count < MAX_NOTES &&
        g_hash_table_add(format->noted, g_strdup(unused->str)))
        file_format_note(format,
                         "these columns are not read, since they are not fields of %s: %.500s",
                         format->scheme->name, unused->str);
}

static gboolean map_json(FileFormat *format, const char *where, GError **error)
{
    const GArray *titles = format->cells->titles;
    g_autoptr(GString) joined = g_string_new(NULL);
    for (guint i = 0; i < titles->len; i++)
        bytes_append(g_string_append_c(joined, '\n'), g_array_index(titles, Bytes, i));
    if (format->named_columns || g_string_equal(joined, format->json_titles))
        return TRUE;
    ColumnMap map = column_map_by_titles(format->scheme, titles);
    if (!column_map_check(&map, format->scheme, where, error))
        return FALSE;
    format->columns = map;
    format->style.is_escaped = map.has_row_key;
    g_string_assign(format->json_titles, joined->str);
    find_unused(format, titles);
    return TRUE;
}

gboolean file_format_split(FileFormat *format, guint ahead, GError **error)
{
    return cells_split(format->cells, &format->dialect, format->lines, ahead, error) &&
           (format->cells->titles->len == 0 || map_json(format, "it", error));
}

/* Spaces around text are part of it, unless the file also puts them around titles or numbers. */
static void find_padding(FileFormat *format, guint ahead, gboolean on_header)
{
    guint32 typed = typed_fields(format);
    Dialect *dialect = &format->dialect;
    dialect->keeps_spaces = dialect->syntax == SYNTAX_CSV && format->columns.fields != typed;
    if (!dialect->keeps_spaces)
        return;
    cells_split(format->cells, dialect, format->lines, ahead, NULL);
    for (int field = 0; field < format->scheme->field_count; field++)
        if ((on_header || typed & 1U << field) &&
            cell_has_outer_space(cells_at(format->cells, format->columns.of[field])))
            dialect->keeps_spaces = FALSE;
    if (!dialect->keeps_spaces)
        file_format_note(format,
                         "the file has spaces around its %s, so spaces around text values are "
                         "removed too; to keep them, put the text in quotes",
                         on_header ? "titles" : "numbers");
}

/* One date such as 13/02/2019 settles the order up to the next header, if none contradicts it. */
static void find_date_order(FileFormat *format)
{
    const Cells *cells = format->cells;
    guint orders = 0;
    Line line;
    for (guint ahead = 0; ahead < DATE_LINES && lines_peek(format->lines, ahead, &line, NULL);
         ahead += cells->line_count) {
        file_format_split(format, ahead, NULL);
        const ColumnMap *map = &format->columns;
        const char *text =
            cells_at(cells, map->date >= 0 ? map->date : map->of[format->scheme->time_field]).data;
        gboolean is_next_header = cells->filled > 1 && !strpbrk(cells->raw->str, G_CSET_DIGITS) &&
                                  !g_str_equal(cells->raw->str, format->header);
        if (strspn(text, G_CSET_DIGITS) > 2 || is_next_header)
            break;
        orders |= field_date_order(text);
    }
    if (orders == DATES_DAY_FIRST || orders == DATES_MONTH_FIRST) {
        format->style.dates = orders;
        file_format_note(format,
                         "dates are read with the %s first, because some dates in the file are "
                         "valid only in that order",
                         orders == DATES_DAY_FIRST ? "day" : "month");
    }
}

/* For when the dialect and the columns are known, and the next line is the first record. */
static void begin_records(FileFormat *format)
{
    const Scheme *scheme = format->scheme;
    format->style = (FieldStyle){.dates = format->named_dates,
                                 .comma_may_be_decimal = format->dialect.separator != ',',
                                 .is_escaped = format->columns.has_row_key};
    if (scheme->time_field >= 0 && !format->named_dates)
        find_date_order(format);
    guint32 flag = scheme->mirror.flag < 0 ? 0 : 1U << scheme->mirror.flag;
    g_autofree char *absent = scheme_field_names(scheme, ~format->columns.fields & ~flag);
    if (*absent)
        file_format_note(format, "there is no column for %s, so it is left empty", absent);
    /* An export has row keys, so its lines are plainly rows. */
    if (format->columns.fields & flag && !format->columns.has_row_key)
        file_format_note(format,
                         "there is a column for %s, so each line is one row, and not two rows for "
                         "the caller and the callee",
                         scheme->fields[scheme->mirror.flag].name);
    if (format->style.is_escaped && format->columns.fields != typed_fields(format) &&
        format->dialect.syntax != SYNTAX_JSON)
        file_format_note(format, "the file begins with a key column, as rowscope's output does, so "
                                 "\\xNN in text is read as one byte");
}

static void keep_header(FileFormat *format)
{
    format->header = g_string_chunk_insert_const(format->headers, format->cells->raw->str);
}

/* The header is the next line, and has been split. */
static void begin_under_header(FileFormat *format, const Dialect *dialect, const ColumnMap *titled)
{
    format->dialect = *dialect;
    if (!format->named_columns)
        format->columns = *titled;
    format->columns.width = MAX(format->columns.width, titled->width);
    format->columns.has_row_key = titled->has_row_key;
    g_clear_error(&format->bad_header);
    keep_header(format);
    find_unused(format, format->cells->items);
    find_padding(format, 0, TRUE);
    lines_skip(format->lines, format->cells->line_count);
    begin_records(format);
}

/* What the lines before the header or the first record look like. */
typedef struct {
    HeaderSearch search;  /* its `ahead` says how many there are so far */
    guint title_lines;    /* how many of the first of them cannot be records */
    guint last_words;     /* the number of the last of those that is not blank, or 0 */
    guint unknown_header; /* the number of a line that is as wide as a header, or 0 */
} Opening;

static void skip_title(FileFormat *format, guint count, guint last_words)
{
    const char *name = lines_name(format->lines);
    if (last_words == 1)
        file_format_note(format, "line 1 of %s is skipped as a title", name);
    else if (last_words)
        file_format_note(format, "lines 1 to %u of %s are skipped as a title", last_words, name);
    lines_skip(format->lines, count);
}

/* A line that could be a damaged record is not a title: it is read, and rejected. */
static gboolean is_title(const FileFormat *format, guint values)
{
    const Cells *cells = format->cells;
    const char *start = cells->raw->str + strspn(cells->raw->str, " \t\"'=+(,;|");
    gboolean starts_with_text = FALSE;
    for (int field = 0; field < format->scheme->field_count; field++)
        if (format->columns.of[field] == 0 && format->scheme->fields[field].type == FIELD_TEXT)
            starts_with_text = TRUE;
    if (values || g_ascii_isdigit(*start) || *start == '{')
        return FALSE;
    /* With --columns, a header may have any names. */
    return !starts_with_text || cells->items->len == 1 || cells->filled == 0 ||
           (format->named_columns && has_enough_cells(format));
}

static void pass_line(FileFormat *format, Opening *opening, guint values)
{
    const Cells *cells = format->cells;
    if (has_enough_cells(format) && cells->filled)
        opening->unknown_header = opening->search.ahead + 1;
    if (opening->title_lines == opening->search.ahead && is_title(format, values)) {
        opening->title_lines += cells->line_count;
        if (cells->filled)
            opening->last_words = opening->title_lines;
        if (opening->unknown_header == opening->search.ahead + 1)
            keep_header(format);
    }
    opening->search.ahead += cells->line_count;
}

static gboolean start_at_header(FileFormat *format, const Opening *opening, const ColumnMap *titled,
                                GError **error)
{
    g_autofree char *where = g_strdup_printf("the header on line %u of %s",
                                             opening->search.ahead + 1, lines_name(format->lines));
    if (!format->named_columns && !column_map_check(titled, format->scheme, where, error))
        return FALSE;
    skip_title(format, opening->search.ahead,
               opening->title_lines == opening->search.ahead ? opening->last_words
                                                             : opening->search.ahead);
    begin_under_header(format, &opening->search.dialect, titled);
    return TRUE;
}

static gboolean start_at_record(FileFormat *format, const Opening *opening, GError **error)
{
    const char *name = lines_name(format->lines);
    g_autofree char *where = g_strdup_printf("line %u of %s", opening->search.ahead + 1, name);
    if (format->dialect.syntax == SYNTAX_JSON) {
        if (!map_json(format, where, error))
            return FALSE;
    } else if (opening->unknown_header && !format->named_columns) {
        return user_fail(error,
                         "the header on line %u of %s has names that the scheme does not know; say "
                         "what each column holds with --columns",
                         opening->unknown_header, name);
    } else if (!typed_fields(format)) {
        file_format_note(
            format, "%s has no field names, so it is read as a record and not as a header", where);
    }
    find_padding(format, opening->search.ahead, FALSE);
    skip_title(format, opening->title_lines, opening->last_words);
    begin_records(format);
    return TRUE;
}

static gboolean refuse_encoding(const FileFormat *format, guint ahead, const char *example,
                                GError **error)
{
    return user_fail(error,
                     "line %u of %s is not UTF-8 text; name its character set, as in --encoding %s",
                     ahead + 1, lines_name(format->lines), example);
}

static gboolean find_start(FileFormat *format, GError **error)
{
    const Scheme *scheme = format->scheme;
    const char *name = lines_name(format->lines);
    Opening opening = {.search = {.cells = format->cells, .lines = format->lines}};
    HeaderSearch *search = &opening.search;
    while (header_search_next(search)) {
        Bytes text = search->line.text;
        gboolean is_utf8 = g_utf8_validate_len(text.data, text.length, NULL);
        if (memchr(text.data, 0, text.length))
            return refuse_encoding(format, search->ahead, "UTF-16", error);

        ColumnMap titled = column_map_by_titles(scheme, format->cells->items);
        if (search->dialect.syntax != SYNTAX_JSON &&
            (is_header(scheme, &titled) || titled.has_row_key))
            return start_at_header(format, &opening, &titled, error);

        format->dialect = cells_split_any(format->cells, format->lines, search->ahead);
        guint values = count_values(format);
        if (format->dialect.syntax == SYNTAX_JSON || values > 1 ||
            (has_enough_cells(format) && (values || !typed_fields(format))))
            return start_at_record(format, &opening, error);
        if (!is_utf8)
            return refuse_encoding(format, search->ahead, "GB18030", error);
        pass_line(format, &opening, values);
    }
    if (search->line.too_long)
        return user_fail(error, "line %u of %s is longer than %d MB", search->ahead + 1, name,
                         LINE_MAX_LENGTH >> 20);
    Line first;
    if (!search->failure && lines_peek(format->lines, 0, &first, NULL) && first.text.length &&
        strchr("[{", *first.text.data))
        return user_fail(error,
                         "if %s is JSON, it must have one object on each line, as `jq -c` "
                         "prints it",
                         name);
    return call_succeeded(&search->failure, error) &&
           user_fail(error,
                     "%s has no header with the field names of %s, and no line with their values "
                     "in %u %s",
                     name, scheme->name, format->columns.width,
                     plural(format->columns.width, "column", "columns"));
}

gboolean file_format_find(FileFormat *format, GError **error)
{
    format->header = "";
    format->notes = g_ptr_array_new_with_free_func(g_free);
    format->headers = g_string_chunk_new(256);
    format->json_titles = g_string_new(NULL);
    format->unused = g_string_new(NULL);
    format->noted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    format->columns = column_map_by_position(format->scheme);
    return (!format->named_columns ||
            column_map_by_names(format->scheme, format->named_columns, &format->columns, error)) &&
           find_start(format, error);
}

/* A quick test, since it runs on every line that is bad or has only text. */
static gboolean may_be_header(const FileFormat *format, gboolean is_bad)
{
    const Cells *cells = format->cells;
    if (is_bad) {
        guint digits = 0;
        for (const char *at = cells->raw->str; *at && digits <= strlen("yyyy"); at++)
            digits = g_ascii_isdigit(*at) ? digits + 1 : 0;
        return digits <= strlen("yyyy");
    }
    guint names = 0;
    for (guint i = 0; i < cells->filled; i++) {
        Bytes cell = cells_at(cells, (int)i);
        if (cell.length < MAX_TITLE_LENGTH && g_utf8_validate_len(cell.data, cell.length, NULL) &&
            scheme_field_named(format->scheme, cell.data) >= 0)
            names++;
    }
    return names > 1;
}

/* Whether the line is made of different words, where a record has numbers and times. */
static gboolean is_unknown_header(const FileFormat *format, const ColumnMap *titled)
{
    const Cells *cells = format->cells;
    if (!has_enough_cells(format) || strpbrk(cells->raw->str, G_CSET_DIGITS) ||
        (!titled->fields && count_bits(typed_fields(format)) < TYPED_COLUMNS_FOR_HEADER))
        return FALSE;
    g_autoptr(GHashTable) words = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < cells->filled; i++) {
        Bytes cell = cells_at(cells, (int)i);
        if (cell.length == 0 || !g_hash_table_add(words, (gpointer)cell.data))
            return FALSE;
    }
    return TRUE;
}

static gboolean is_repeat(const FileFormat *format)
{
    const char *line = format->cells->raw->str;
    gsize length = strlen(format->header);
    while (length && strchr("\r\n", format->header[length - 1]))
        length--;
    return length && strncmp(line, format->header, length) == 0 &&
           line[length + strspn(line + length, "\r\n")] == '\0';
}

gboolean file_format_take_later_header(FileFormat *format, gboolean is_bad)
{
    Cells *cells = format->cells;
    if ((!is_bad && typed_fields(format)) || format->dialect.syntax == SYNTAX_JSON)
        return FALSE;
    Line line;
    lines_peek(format->lines, 0, &line, NULL);
    if (is_repeat(format)) {
        if (!typed_fields(format))
            file_format_note(format,
                             "line %" G_GUINT64_FORMAT " repeats the header, and is skipped",
                             line.number);
        g_clear_error(&format->bad_header);
        lines_skip(format->lines, cells->line_count);
        return TRUE;
    }
    if (!may_be_header(format, is_bad))
        return FALSE;

    Dialect dialect = cells_split_titles(cells, format->lines, 0);
    ColumnMap titled = column_map_by_titles(format->scheme, cells->items);
    gboolean is_known = is_header(format->scheme, &titled);
    gboolean is_usable = is_known && column_map_check(&titled, format->scheme, "", NULL);
    if (is_usable && (!format->named_columns || column_map_equal(&titled, &format->columns))) {
        if (!column_map_equal(&titled, &format->columns))
            file_format_note(
                format,
                "line %" G_GUINT64_FORMAT
                " is a new header, and the lines under it are read with its order of columns",
                line.number);
        begin_under_header(format, &dialect, &titled);
        return TRUE;
    }
    if (is_known || is_unknown_header(format, &titled)) {
        g_clear_error(&format->bad_header);
        user_fail(&format->bad_header,
                  "the order of the columns is unknown, since line %" G_GUINT64_FORMAT
                  " looks like a header with other names; load that part on its own, with "
                  "--columns, or delete that line",
                  line.number);
    }
    return FALSE;
}
