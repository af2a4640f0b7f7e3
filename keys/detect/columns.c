#include "keys/detect/columns.h"

#include <string.h>

#include "base/escape.h"
#include "base/format.h"
#include "keys/detect/cell_times.h"
#include "keys/detect/layout/phones.h"
#include "keys/language/parse/parse.h"
#include "keys/language/row_records.h"
#include "keys/values/columns.h"

enum {
    MOST_COLUMNS = 12,
    LONGEST_NAME = 30,
    WIDEST_NUMBER = 64,
    CHECKED_ROWS = 20,
};

static Scheme *parse(const GString *text)
{
    return scheme_parse("detected", bytes_of_string(text), NULL, NULL);
}

/* A name that the scheme does not have yet. The caller frees it. */
static char *name_for(const Scheme *scheme, Bytes qualifier)
{
    static const char *const lets[] = {"salt", "buckets", NULL};
    g_autofree char *spelled = bytes_to_text(bytes_head(qualifier, LONGEST_NAME));
    GString *name = g_string_ascii_down(
        g_string_new(g_strcanon(spelled, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_')));
    g_string_prepend(name, g_ascii_isalpha(*name->str) ? "" : "c");
    while (scheme_field_named(scheme, name->str) >= 0 || g_strv_contains(lets, name->str))
        g_string_append(name, "_cell");
    return g_string_free(name, FALSE);
}

static GArray *values_of(const GArray *rows, ColumnPattern pattern)
{
    GArray *values = g_array_new(FALSE, FALSE, sizeof(Bytes));
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = &g_array_index(rows, Row, i);
        for (const Cell *cell = row->cells; cell < row->cells + row->cell_count; cell++)
            if (pattern.is_prefix ? bytes_has_prefix(cell->column, pattern.name)
                                  : bytes_equal(cell->column, pattern.name))
                g_array_append_val(values, cell->value);
    }
    return values;
}

/* The width to which decimal numbers are padded, or 0. FALSE unless one dec() writes them all. */
static gboolean are_decimal(Pieces values, gsize *padded)
{
    gsize shortest = G_MAXSIZE;
    *padded = 0;
    for (guint i = 0; i < values.count; i++) {
        Bytes value = values.of[i];
        if (!bytes_to_number(value, &(gint64){0}) || *value.data == '+' ||
            bytes_has_prefix(value, bytes_of("-0")))
            return FALSE;
        if (value.length > 1 && *value.data == '0')
            *padded = MAX(*padded, value.length);
        shortest = MIN(shortest, value.length);
    }
    return *padded <= MIN(shortest, WIDEST_NUMBER);
}

static gboolean is_duration(const char *name)
{
    static const char *const names[] = {"dur", "duration", "seconds", NULL};
    return g_strv_contains(names, name);
}

/* The field's type, and in `form` how a cell holds it. NULL for what a `value` statement shows
 * better, such as JSON or a double. */
static const char *choose_type(const FoundColumn *column, Pieces values, const char *name,
                               GString *form)
{
    static const char *const whole_numbers[] = {"short", "int", "long", NULL};
    const BaseType *base = column->type.base;
    gsize padded = 0;
    if (column->type.compression)
        return NULL;
    if (g_strv_contains(whole_numbers, base->name)) {
        g_string_printf(form, "be(%s,%zu)", name, base->width);
        if (base->width == 8)
            return "int";
        return base->width == 4 ? "int -2147483648..2147483647" : "int -32768..32767";
    }
    if (base != TEXT_TYPE)
        return NULL;
    g_string_assign(form, name);
    if (pieces_share(values, is_all_digits) == 1 && phones_recognize(values) != PHONES_NONE)
        return "phone";
    /* The zeros of a postcode such as 00116 are a part of it. */
    if (!are_decimal(values, &padded) || (padded && !is_duration(name)))
        return "text";
    g_string_printf(form, padded ? "dec(%s,%zu)" : "dec(%s)", name, padded);
    return "int";
}

static gboolean has_phone(const Scheme *scheme)
{
    return scheme_field_named(scheme, "phone") >= 0;
}

static void append_column(GString *text, const char *name, const char *type, Bytes column)
{
    g_string_append_printf(text, "field  %s %s\ncolumn ", name, type);
    for (gsize i = 0; i < column.length; i++)
        if (g_ascii_isgraph(column.data[i]) && !strchr("{}\\", column.data[i]))
            g_string_append_c(text, column.data[i]);
        else
            escape_append_byte(text, column.data[i]);
}

static gboolean add_column(GString *text, const FoundColumn *column, const GArray *rows)
{
    g_autoptr(Scheme) scheme = parse(text);
    if (!scheme || scheme->field_count == RECORD_MAX_FIELDS)
        return FALSE;
    const Cell *example = &column->example;
    g_autoptr(GArray) values = values_of(rows, column->pattern);
    g_autofree char *name =
        name_for(scheme, bytes_skip(example->column, cell_family(example).length + 1));
    g_autoptr(GString) form = g_string_new(NULL);
    const char *type =
        choose_type(column, (Pieces){(const Bytes *)values->data, values->len}, name, form);
    if (!type)
        return FALSE;
    append_column(text, name, type, example->column);
    g_string_append_printf(text, " {%s}\n", form->str);
    if (g_str_has_prefix(type, "int") && is_duration(name) && has_phone(scheme) &&
        scheme->duration_field < 0)
        g_string_append_printf(
            text, "# Assumed: that this is a call's length in seconds.\nduration %s\n", name);
    return TRUE;
}

/* Whether the scheme reads a record from nearly every cell of this column in the first rows. */
static gboolean reads_each_cell(const Scheme *scheme, const GArray *rows, Bytes prefix)
{
    const Record anything = {0};
    g_autoptr(RowRecords) records = row_records_new(scheme, &anything, (RowRecordsOptions){0});
    g_autoptr(GStringChunk) arena = g_string_chunk_new(1024);
    guint cells = 0;
    guint read = 0;
    for (guint i = 0; i < rows->len; i += rows->len / CHECKED_ROWS + 1) {
        const Row *row = &g_array_index(rows, Row, i);
        if (!decode_key(scheme, row->key, arena, &(Decoded){0}))
            continue;
        for (guint c = 0; c < row->cell_count; c++)
            cells += bytes_has_prefix(row->cells[c].column, prefix) ? 1 : 0;
        row_records_start(records, row);
        for (const RowRecord *record; (record = row_records_next(records));)
            read += record->verdict == ROW_MATCHES;
    }
    return cells && read >= cells * NEARLY_ALL;
}

/* Makes each cell a record of its own, if the names of the cells hold times. */
static gboolean add_timed_cells(Detection *detection, GString *text, const FoundColumn *column,
                                const GArray *rows)
{
    g_autoptr(Scheme) scheme = parse(text);
    CellTimes times;
    if (!scheme || !cell_times_find(scheme, rows, column->pattern.name, &times))
        return FALSE;
    g_autofree char *expression = times.expression;
    g_autofree char *rounded = times.period ? cell_times_round_key(text->str, times.period) : NULL;
    g_autoptr(GString) wide = g_string_new(rounded ? rounded : text->str);
    g_string_append(wide,
                    times.is_offset
                        ? "# Assumed: that a cell's name is its time, counted from the row's.\n"
                        : "# Assumed: that a cell's name is its time.\n");
    if (scheme->time_field < 0)
        g_string_append(wide, "field  time time\n");
    g_autoptr(GArray) values = values_of(rows, column->pattern);
    g_autofree char *name = name_for(scheme, bytes_of("value"));
    g_autoptr(GString) form = g_string_new(name);
    const char *type =
        choose_type(column, (Pieces){(const Bytes *)values->data, values->len}, name, form);
    g_autofree char *as_stored = column->type.compression
                                     ? g_strdup("text")
                                     : g_strconcat("as ", column->type.base->name, NULL);
    append_column(wide, name, type ? type : as_stored, column->pattern.name);
    g_string_append_printf(wide, "{%s} {%s}\n", expression, form->str);
    g_autoptr(Scheme) checked = parse(wide);
    if (!checked || !reads_each_cell(checked, rows, column->pattern.name))
        return FALSE;
    g_string_assign(text, wide->str);
    g_free(detection->key);
    detection->key = g_strdup(checked->key_text);
    return TRUE;
}

void detect_add_columns(Detection *detection, const GArray *rows)
{
    g_autoptr(GArray) columns = columns_find(rows);
    g_autoptr(GString) text = g_string_new(detection->text->str);
    g_string_append_printf(text, "# Assumed: the types of the columns, from %s %s.\n",
                           format_count(rows->len).text, plural(rows->len, "row", "rows"));
    guint added = 0;
    gboolean is_wide = FALSE;
    for (guint i = 0; i < columns->len && added < MOST_COLUMNS; i++) {
        const FoundColumn *column = &g_array_index(columns, FoundColumn, i);
        if (column->share <= 0.5)
            continue;
        if (!column->pattern.is_prefix)
            added += add_column(text, column, rows) ? 1 : 0;
        else if (!is_wide)
            is_wide = add_timed_cells(detection, text, column, rows);
    }
    g_autoptr(Scheme) scheme = added || is_wide ? parse(text) : NULL;
    if (scheme)
        g_string_assign(detection->text, text->str);
}
