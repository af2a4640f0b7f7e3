#include "jobs/input/records.h"

#include <string.h>

#include "base/error.h"
#include "base/escape.h"
#include "base/format.h"
#include "jobs/core/sink.h"
#include "keys/language/cell_name.h"
#include "keys/language/encode.h"

enum {
    LONG_LINE_KEPT = 100 /* bytes of a line that is too long, to show which one it was */
};

Records *records_open(const char *path, const Scheme *scheme, const RecordsOptions *options,
                      GCancellable *cancellable, GError **error)
{
    Lines *lines = lines_open(path, options->encoding, cancellable, error);
    if (!lines)
        return NULL;
    g_autoptr(Records) records = g_new(Records, 1);
    *records = (Records){.scheme = scheme,
                         .lines = lines,
                         .exported_cells = g_array_new(FALSE, FALSE, sizeof(Cell)),
                         .format = {.scheme = scheme,
                                    .lines = lines,
                                    .cells = &records->cells,
                                    .named_columns = options->columns,
                                    .named_dates = options->dates}};
    cells_init(&records->cells);
    return file_format_find(&records->format, error) ? g_steal_pointer(&records) : NULL;
}

void records_free(Records *records)
{
    file_format_clear(&records->format);
    cells_clear(&records->cells);
    g_array_unref(records->exported_cells);
    lines_free(records->lines);
    g_clear_error(&records->fault);
    g_free(records);
}

gboolean records_are_calls(const Records *records)
{
    int flag = records->scheme->mirror.flag;
    return flag >= 0 && records->format.columns.of[flag] < 0;
}

/* The field's member of `fields`, in a line of JSON that has them; else NULL. */
static const json_t *member_of(const Records *records, int field)
{
    const Cells *cells = &records->cells;
    guint column = (guint)records->format.columns.of[field];
    if (column >= cells->titles->len)
        return NULL;
    return json_object_get(json_object_get(cells->object, "fields"),
                           g_array_index(cells->titles, Bytes, column).data);
}

/* The field's cell was absent, empty or unreadable, and the exported row has it as it was. Or the
 * line has no value for a field that its cell can leave out. */
static gboolean is_null(const Records *records, int field)
{
    const Scheme *scheme = records->scheme;
    gboolean has_no_value =
        (records->exported.cell_count && json_is_null(member_of(records, field))) ||
        (scheme->fields[field].nullable &&
         cells_at(&records->cells, records->format.columns.of[field]).length == 0 &&
         encode_optional_fields(scheme) & 1U << field);
    return has_no_value && !((scheme->key->fields | cell_name_fields(scheme)) & 1U << field);
}

static gboolean read_bytes(const char *text, GStringChunk *arena, Bytes *bytes, GError **error)
{
    return text ? escape_parse(arena, text, bytes, error)
                : user_fail(error, "a member of its cells is not a string");
}

/* The row in a line of JSON Lines that `lookup` or `scan --decode` printed. Its `key` and `cells`
 * are the exact bytes that its `fields` were read from. Any other line gives a row with no cells.
 */
static gboolean read_exported_row(Records *records, GError **error)
{
    const json_t *object = records->cells.object;
    GStringChunk *arena = records->cells.arena;
    GArray *cells = g_array_set_size(records->exported_cells, 0);
    Row *row = &records->exported;
    const char *key = json_string_value(json_object_get(object, "key"));
    *row = (Row){0};
    if (!key || !json_is_object(json_object_get(object, "fields")))
        return TRUE;
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(json_object_get(object, "cells"), name, value)
    {
        Cell cell = {0};
        if (!read_bytes(name, arena, &cell.column, error) ||
            !read_bytes(json_string_value(value), arena, &cell.value, error))
            return FALSE;
        g_array_append_val(cells, cell);
    }
    *row = (Row){.cells = (const Cell *)cells->data, .cell_count = cells->len};
    return cells->len == 0 || read_bytes(key, arena, &row->key, error);
}

static gboolean decode_field(const Records *records, int field, Value *value)
{
    Decoded decoded = {0};
    if (records->exported.cell_count)
        decode_row(records->scheme, &records->exported, &(Record){0}, records->cells.arena,
                   &decoded);
    *value = decoded.record.values[field];
    return record_get(&decoded.record, field) != NULL;
}

/* A field of a type such as bool or json is shown alike for several values of its bytes. This gives
 * the row's own, if its member of `fields` is still what rowscope printed for them. */
static gboolean exported_value(const Records *records, int field, Value *value)
{
    const Scheme *scheme = records->scheme;
    if (!scheme->fields[field].format || !decode_field(records, field, value))
        return FALSE;
    g_autoptr(GString) store = g_string_new(NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    Typed typed = typed_of_field(scheme, field, value, store);
    json_append_typed(text, &typed);
    json_auto_t *printed = json_loadb(text->str, text->len, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
    return json_equal(printed, member_of(records, field));
}

static gboolean contains(Bytes bytes, Bytes part)
{
    return bytes.length && memmem(bytes.data, bytes.length, part.data, part.length);
}

static gboolean row_has_text(const Records *records, int field, Bytes text)
{
    const Row *row = &records->exported;
    Value stored;
    if (!records->scheme->fields[field].format && decode_field(records, field, &stored))
        return bytes_equal(stored.first, text);
    /* The row may be of another scheme. */
    gboolean found = contains(row->key, text);
    for (guint i = 0; i < row->cell_count; i++)
        found |= contains(row->cells[i].column, text) || contains(row->cells[i].value, text);
    return found;
}

/* Whether some bytes are printed as this text. */
static gboolean may_be_escaped(Bytes text, GStringChunk *arena)
{
    Bytes bytes;
    g_autofree char *printed =
        escape_parse(arena, text.data, &bytes, NULL) ? escape(bytes, ESCAPE_VALUE) : NULL;
    return printed && bytes_equal(bytes_of(printed), text);
}

/* A string in `fields` is the text itself, unless the bytes are not UTF-8. So \xFF may be four
 * characters or one byte, and the row tells which. This gives the form that CSV has, in which each
 * backslash begins \xNN. A NUL follows `text` and the result. */
static Bytes escape_exported_text(const Records *records, int field, Bytes text)
{
    GStringChunk *arena = records->cells.arena;
    if (strcspn(text.data, "\\") == text.length ||
        (may_be_escaped(text, arena) && !row_has_text(records, field, text)))
        return text;
    g_autofree char *escaped = escape(text, ESCAPE_VALUE);
    return bytes_copy(arena, bytes_of(escaped));
}

static Bytes text_of(Records *records, int field)
{
    const ColumnMap *columns = &records->format.columns;
    const Cells *cells = &records->cells;
    Bytes text = cells_at(cells, columns->of[field]);
    if (records->scheme->fields[field].type == FIELD_TEXT && records->format.style.is_escaped &&
        json_is_string(member_of(records, field)))
        return escape_exported_text(records, field, text);
    if (field != records->scheme->time_field || columns->date < 0 || !field_is_clock(text))
        return text;
    Bytes date = bytes_join(cells->arena, cells_at(cells, columns->date), bytes_of(" "));
    return bytes_join(cells->arena, date, text);
}

static gboolean check_text(Records *records, int field, Bytes text, GError **error)
{
    FileFormat *format = &records->format;
    const char *name = records->scheme->fields[field].name;
    if (format->dialect.keeps_spaces && !records->noted_spaces && cell_has_outer_space(text)) {
        records->noted_spaces = TRUE;
        file_format_note(format,
                         "spaces around text are kept as part of it, as in %s on line "
                         "%" G_GUINT64_FORMAT,
                         name, records->number);
    }
    return format->dialect.syntax != SYNTAX_ALIGNED || !bytes_equal(text, bytes_of("-")) ||
           user_fail(error,
                     "%s is -, which in -f table can be either text or a missing value; make the "
                     "file with -f csv",
                     name);
}

static gboolean read_fields(Records *records, GError **error)
{
    const Scheme *scheme = records->scheme;
    const FileFormat *format = &records->format;
    const Cells *cells = &records->cells;
    guint count = cells->items->len;
    records->record.known = records->record.nulls = 0;
    if (!read_exported_row(records, error))
        return FALSE;
    /* A separator in a value that has no quotes moves all the cells after it. */
    if (cells->filled > format->columns.width)
        return user_fail(error, "it has %u columns, and not %u%s", cells->filled,
                         format->columns.width,
                         *format->header ? "" : "; name all of them with --columns");
    for (int field = 0; field < scheme->field_count; field++) {
        int column = format->columns.of[field];
        gboolean is_text = scheme->fields[field].type == FIELD_TEXT;
        if (column >= (int)count && !is_text)
            return user_fail(error, "it has %u %s, and %s is in column %d", count,
                             plural(count, "column", "columns"), scheme->fields[field].name,
                             column + 1);
        if (column < 0 && field == scheme->mirror.flag)
            continue;
        if (is_null(records, field)) {
            records->record.nulls |= 1U << field;
            continue;
        }
        Bytes text = text_of(records, field);
        Value value;
        if (!exported_value(records, field, &value) &&
            ((is_text && !check_text(records, field, text, error)) ||
             !field_parse(scheme, field, text, &format->style, cells->arena, &value, error)))
            return FALSE;
        record_set(&records->record, field, value);
    }
    return TRUE;
}

/* Takes only this line, whatever the cells were split from. */
static void take_alone(Records *records, Line line)
{
    g_string_truncate(records->cells.raw, 0);
    bytes_append(records->cells.raw,
                 line.too_long ? bytes_head(line.text, LONG_LINE_KEPT) : line.text);
    g_string_append(records->cells.raw, line.end);
    records->cells.line_count = 1;
}

/* FALSE if the next line is blank or a header. Either way, it moves past what it has read. */
static gboolean read_record(Records *records, Line line)
{
    FileFormat *format = &records->format;
    Cells *cells = &records->cells;
    g_clear_error(&records->fault);
    records->number = line.number;
    if (line.too_long) {
        user_fail(&records->fault, "it is longer than %d MB", LINE_MAX_LENGTH >> 20);
        take_alone(records, line);
        lines_skip(records->lines, 1);
        return TRUE;
    }
    gboolean is_split = file_format_split(format, 0, &records->fault);
    if (is_split && cells->filled == 0) {
        lines_skip(records->lines, cells->line_count);
        return FALSE;
    }
    if (is_split)
        read_fields(records, &records->fault);
    guint line_count = cells->line_count;
    /* Two stray quotes can make one bad record of several good lines. */
    if (records->fault && cells->items->len != format->columns.width)
        line_count = 1;
    if (line_count == 1 && file_format_take_later_header(format, records->fault != NULL))
        return FALSE;
    if (format->bad_header) {
        g_clear_error(&records->fault);
        records->fault = g_error_copy(format->bad_header);
    }
    if (cells->line_count != line_count && lines_peek(records->lines, 0, &line, NULL))
        take_alone(records, line);
    lines_skip(records->lines, line_count);
    return TRUE;
}

gboolean records_next(Records *records, GError **error)
{
    for (Line line; lines_peek(records->lines, 0, &line, error);)
        if (read_record(records, line))
            return TRUE;
    return FALSE;
}
