#include "keys/detect/columns.h"

#include "base/escape.h"
#include "base/format.h"
#include "keys/detect/layout/layout.h"
#include "keys/detect/layout/phones.h"
#include "keys/language/decode.h"
#include "keys/language/row_records.h"
#include "keys/language/scheme.h"
#include "keys/parse/parse.h"
#include "keys/row.h"
#include "keys/values/columns.h"
#include "keys/values/integers.h"

enum {
    MOST_COLUMNS = 12,
    LONGEST_NAME = 30,
    WIDEST_NUMBER = 64,
    CHECKED_ROWS = 20,
    MOST_NAMES = 3000,
    FEWEST_NAMES = 24,
    FEWEST_ROW_TIMES = 6,
    FEWEST_STEPS = 300, /* in a period; smaller numbers could as well be the places in a list */
};

static Scheme *parse(const GString *text)
{
    return scheme_parse("detected", bytes_of_string(text), NULL, NULL);
}

/* A name that the scheme does not have yet. The caller frees it. */
static char *name_for(const Scheme *scheme, Bytes qualifier)
{
    static const char *const lets[] = {"salt", "buckets", NULL};
    g_autofree char *text = bytes_to_text(bytes_head(qualifier, LONGEST_NAME));
    GString *name = g_string_ascii_down(
        g_string_new(g_strcanon(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_')));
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
            if (column_pattern_matches(pattern, cell->column))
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
    if (pieces_share(values, bytes_are_digits) == 1 && phones_recognize(values) != PHONES_NONE)
        return "phone";
    /* The zeros of a postcode such as 00116 are a part of it. */
    if (!are_decimal(values, &padded) || (padded && !is_duration(name)))
        return "text";
    g_string_printf(form, padded ? "dec(%s,%zu)" : "dec(%s)", name, padded);
    return "int";
}

static void append_column(GString *text, const char *name, const char *type, Bytes column)
{
    g_string_append_printf(text, "field  %s %s\ncolumn ", name, type);
    escape_append_word(text, column, "{}");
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
    const char *type = choose_type(column, pieces_of(values), name, form);
    if (!type)
        return FALSE;
    append_column(text, name, type, example->column);
    g_string_append_printf(text, " {%s}\n", form->str);
    if (g_str_has_prefix(type, "int") && is_duration(name) &&
        scheme_field_named(scheme, "phone") >= 0 && scheme->duration_field < 0)
        g_string_append_printf(
            text, "# Assumed: this is a call's length in seconds.\nduration %s\n", name);
    return TRUE;
}

/* The cells of wide rows, whose names hold a time, or an offset from the time in the key. */
typedef struct {
    char *expression; /* for the name of a cell, after its prefix; it reads the field `time` */
    gint64 period;    /* that one row covers, if the key must be rounded to it; or 0 */
    gboolean is_offset;
} CellTimes;

/* In milliseconds. */
static const gint64 PERIODS[] = {86400000, 3600000, 1800000, 900000, 600000, 300000, 60000};
static const gint64 UNITS[] = {1000, 1, 60000};

typedef struct {
    GArray *names;     /* of Bytes */
    gint64 common;     /* the greatest divisor of the times in the keys */
    gint64 key_period; /* that a key's time covers as the scheme reads it */
    guint times;       /* about how many different ones the keys have */
} Sample;

static void take_row(Sample *sample, const Row *row, Bytes prefix, guint most)
{
    for (guint i = 0; i < row->cell_count; i += row->cell_count / most + 1)
        if (bytes_has_prefix(row->cells[i].column, prefix))
            g_array_append_vals(sample->names,
                                (Bytes[]){bytes_skip(row->cells[i].column, prefix.length)}, 1);
}

static Sample sample_of(const Scheme *scheme, const GArray *rows, Bytes prefix)
{
    Sample sample = {.names = g_array_new(FALSE, FALSE, sizeof(Bytes))};
    g_autoptr(GStringChunk) arena = g_string_chunk_new(1024);
    gint64 last = 0;
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = &g_array_index(rows, Row, i);
        Decoded decoded;
        if (!decode_key(scheme, row->key, arena, &decoded))
            continue;
        take_row(&sample, row, prefix, MAX(MOST_NAMES / rows->len, 3));
        const Value *time = record_get(&decoded.record, scheme->time_field);
        if (!time)
            continue;
        sample.common = (gint64)integer_gcd((guint64)sample.common, (guint64)ABS(time->low));
        sample.key_period = time->high - time->low + 1;
        sample.times += time->low != last;
        last = time->low;
    }
    return sample;
}

static gboolean find_whole_times(Pieces names, CellTimes *found)
{
    g_autoptr(KeyLayout) layout = key_layout_without_salt(names);
    if (!layout || layout->part_count > 1 || !layout->time || layout->keys.count < names.count)
        return FALSE;
    found->expression = g_strdup(layout->time->expression);
    return TRUE;
}

/* How the names write a number, with $ for it, and the highest. NULL if they are not numbers. */
static char *number_form(Pieces names, gint64 *highest)
{
    gsize width = pieces_width(names);
    gboolean is_decimal = pieces_share(names, bytes_are_digits) == 1;
    if (!is_decimal && (width < 2 || width > 8))
        return NULL;
    for (guint i = 0; i < names.count; i++) {
        gint64 number = bytes_big_endian(names.of[i], FALSE);
        if ((is_decimal && !bytes_to_number(names.of[i], &number)) || number < 0)
            return NULL;
        *highest = MAX(*highest, number);
    }
    if (!is_decimal)
        return g_strdup_printf("be($,%zu)", width);
    return g_strdup_printf(width ? "dec($,%zu)" : "dec($)", width);
}

/* The numbers must stay within the period of a row, and fill most of it. */
static gboolean find_offsets(Pieces names, gint64 period, CellTimes *found)
{
    gint64 highest = 0;
    g_autofree char *form = number_form(names, &highest);
    for (gsize i = 0; form && i < G_N_ELEMENTS(UNITS); i++) {
        gint64 steps = period / UNITS[i];
        if (steps < FEWEST_STEPS || highest >= steps || highest * 3 < steps * 2)
            continue;
        g_autofree char *offset =
            UNITS[i] == 1 ? g_strdup_printf("time %% %" G_GINT64_FORMAT, steps)
                          : g_strdup_printf("time / %" G_GINT64_FORMAT " %% %" G_GINT64_FORMAT,
                                            UNITS[i], steps);
        found->expression = text_replace(form, "$", offset);
        return found->is_offset = TRUE;
    }
    return FALSE;
}

/* Looks at the cells whose column begins with `prefix`. `rows` is an array of Row, with keys of
 * this scheme. FALSE if their names are no times. The caller frees the expression. */
static gboolean find_cell_times(const Scheme *scheme, const GArray *rows, Bytes prefix,
                                CellTimes *found)
{
    Sample sample = sample_of(scheme, rows, prefix);
    g_autoptr(GArray) owned = sample.names;
    Pieces names = pieces_of(owned);
    *found = (CellTimes){0};
    if (names.count < FEWEST_NAMES || pieces_are_constant(names))
        return FALSE;
    if (scheme->time_field < 0)
        return scheme_field_named(scheme, "time") < 0 && find_whole_times(names, found);
    for (gsize i = 0; i < G_N_ELEMENTS(PERIODS); i++) {
        gboolean is_rounded = sample.key_period == PERIODS[i];
        if (sample.common % PERIODS[i] || sample.key_period > PERIODS[i] ||
            (!is_rounded && (sample.times < FEWEST_ROW_TIMES || sample.key_period > UNITS[0])))
            continue;
        found->period = is_rounded ? 0 : PERIODS[i];
        if (find_offsets(names, PERIODS[i], found) || find_whole_times(names, found))
            return TRUE;
    }
    return FALSE;
}

/* The same lines of a scheme, with the time in the key and the salt rounded down to the period. The
 * caller frees them. */
static char *round_key_time(const char *lines, gint64 period)
{
    g_autoptr(GRegex) seconds = g_regex_new("\\btime / 1000\\b", 0, 0, NULL);
    g_autoptr(GRegex) millis = g_regex_new("(?<=[( ])time(?=[,)]| [-+^%>])", 0, 0, NULL);
    g_autofree char *in_seconds =
        g_strdup_printf("time / %" G_GINT64_FORMAT " * %" G_GINT64_FORMAT, period, period / 1000);
    g_autofree char *in_millis =
        g_strdup_printf("time / %" G_GINT64_FORMAT " * %" G_GINT64_FORMAT, period, period);
    g_autofree char *first = g_regex_replace_literal(seconds, lines, -1, 0, in_seconds, 0, NULL);
    return g_regex_replace_literal(millis, first, -1, 0, in_millis, 0, NULL);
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
    if (!scheme || !find_cell_times(scheme, rows, column->pattern.name, &times))
        return FALSE;
    g_autofree char *expression = times.expression;
    g_autofree char *rounded = times.period ? round_key_time(text->str, times.period) : NULL;
    g_autoptr(GString) wide = g_string_new(rounded ? rounded : text->str);
    g_string_append(
        wide,
        times.is_offset
            ? "# Assumed: a cell's qualifier is its time, counted from the time in the row key.\n"
            : "# Assumed: a cell's qualifier is its time.\n");
    if (scheme->time_field < 0)
        g_string_append(wide, "field  time time\n");
    g_autoptr(GArray) values = values_of(rows, column->pattern);
    g_autofree char *name = name_for(scheme, bytes_of("value"));
    g_autoptr(GString) form = g_string_new(name);
    const char *type = choose_type(column, pieces_of(values), name, form);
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
    g_string_append_printf(text, "# Assumed: the types of these columns are guesses from %s %s.\n",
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
