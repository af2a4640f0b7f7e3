#include "keys/design/key_parts.h"

#include <string.h>

#include "base/escape.h"
#include "keys/design/read_pattern.h"
#include "keys/design/scheme_text.h"
#include "keys/language/decode.h"
#include "keys/language/encode.h"
#include "keys/language/evaluate.h"

enum {
    MAX_DECIMAL_LENGTH = 20,
    DAY = 86400000,
};

static const char *const TIME_PATTERNS[UNIT_COUNT] = {
    "yyyy",         "yyyyMM",         "yyyyMMdd",         "yyyyMMddHH",
    "yyyyMMddHHmm", "yyyyMMddHHmmss", "yyyyMMddHHmmssSSS"};

void field_order_add(FieldOrder *order, int field)
{
    for (guint i = 0; i < order->count; i++)
        if (order->fields[i] == field)
            return;
    order->fields[order->count++] = field;
}

/* The one part of the present key from which the field is read; NULL if there is no such part. */
static const Expr *present_part(const Scheme *scheme, int field)
{
    const Expr *found = NULL;
    for (guint i = 0; i < scheme->segment_count; i++) {
        const Expr *part = scheme->segments[i];
        if (!part->reversible || !(part->fields & 1U << field))
            continue;
        if (found || part->fields != 1U << field)
            return NULL;
        found = part;
    }
    return found;
}

static KeyPart part_of_expr(const Expr *expr)
{
    KeyPart part = {g_string_new(NULL), expr->shape, expr_marks_its_end(expr)};
    scheme_text_append_expr(part.expression, expr);
    return part;
}

/* `before` and `after` stand around the field's name. */
static KeyPart part_around(const char *before, const Field *field, const char *after, Shape shape)
{
    KeyPart part = {g_string_new(before), shape, FALSE};
    scheme_text_append_name(part.expression, field->name);
    g_string_append(part.expression, after);
    return part;
}

static KeyPart number_part(const KeyParts *parts, const char *before, const Field *field,
                           const char *after)
{
    g_autofree char *start = g_strconcat(parts->is_binary ? "be(" : "dec(", before, NULL);
    g_autofree char *end = g_strconcat(after, parts->is_binary ? ",8)" : ")", NULL);
    return part_around(start, field, end,
                       parts->is_binary ? shape_new(8, 8, NULL)
                                        : shape_new(1, MAX_DECIMAL_LENGTH, "-" G_CSET_DIGITS));
}

/* The instants that the present key cannot tell from this one. If it does not hold the time, those
 * that the record cannot. */
static Span same_key_span(const Scheme *scheme, Record record, gint64 time)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    Value own = record.values[scheme->time_field];
    record_set(&record, scheme->time_field, value_number(time));
    EncodedKey encoded;
    Decoded decoded;
    const Value *read = encode_key(scheme, &record, 0, arena, &encoded, NULL) &&
                                decode_key(scheme, encoded.key, arena, &decoded)
                            ? record_get(&decoded.record, scheme->time_field)
                            : NULL;
    return read ? (Span){read->low, read->high} : (Span){time, time + own.high - own.low};
}

static gboolean is_within(const Scheme *scheme, Span span, TimeUnit unit)
{
    return span.last <= calendar_span_at(scheme->zone, span.first, unit).last;
}

static gboolean writes_clock_time(const Scheme *scheme)
{
    gboolean found = FALSE;
    for (guint i = 0; i < scheme->segment_count; i++)
        found |= scheme->segments[i]->reversible && expr_uses(scheme->segments[i], "fmt");
    for (guint i = 0; !(scheme->key->fields & scheme_time_bit(scheme)) && i < scheme->columns->len;
         i++)
        found |= expr_uses(g_array_index(scheme->columns, Column, i).value, "fmt");
    return found;
}

static KeyPart epoch_part(const KeyParts *parts, gint64 step, gboolean newest_first)
{
    const Scheme *scheme = parts->scheme;
    g_autofree char *divisor = g_strdup_printf(" / %" G_GINT64_FORMAT, step);
    return number_part(parts, newest_first ? "MAX - " : "", &scheme->fields[scheme->time_field],
                       step > 1 ? divisor : "");
}

/* A form that sorts, oldest first, and is as fine as `span`. */
static KeyPart sorting_time_part(const KeyParts *parts, Span span)
{
    const Scheme *scheme = parts->scheme;
    if (!writes_clock_time(scheme))
        return epoch_part(parts, span.last - span.first + 1, FALSE);
    TimeUnit unit = UNIT_MILLI;
    while (unit > UNIT_YEAR && !is_within(scheme, span, unit))
        unit--;
    g_autofree char *end = g_strdup_printf(",\"%s\")", TIME_PATTERNS[unit]);
    gsize length = strlen(TIME_PATTERNS[unit]);
    return part_around("fmt(", &scheme->fields[scheme->time_field], end,
                       shape_new(length, length, G_CSET_DIGITS));
}

static Value time_part_for(const Scheme *scheme, const Expr *part, Span span, GStringChunk *arena)
{
    Record record = {0};
    record_set(&record, scheme->time_field, value_range(span.first, span.last));
    return evaluate_for(scheme, &record, part, arena);
}

static void find_time_parts(KeyParts *parts, const Record *record, const Expr *present,
                            gboolean must_be_exact)
{
    const Scheme *scheme = parts->scheme;
    const Field *field = &scheme->fields[scheme->time_field];
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    Span year = calendar_span_at(scheme->zone, record->values[scheme->time_field].low, UNIT_YEAR);
    /* Every period begins with the year, so a key that rounds the time across their ends shows. */
    Span span =
        must_be_exact ? (Span){year.first, year.first} : same_key_span(scheme, *record, year.first);
    parts->has_periods = is_within(scheme, span, UNIT_YEAR);
    for (TimeUnit unit = UNIT_YEAR; unit <= UNIT_HOUR && is_within(scheme, span, unit); unit++)
        parts->finest_period = unit;

    Span two_years = {year.first, calendar_span_at(scheme->zone, year.last + 1, UNIT_YEAR).last};
    Value range = present ? time_part_for(scheme, present, two_years, arena) : (Value){0};
    KeyPart *part = &parts->of[scheme->time_field];
    *part = range.bounded ? part_of_expr(present) : sorting_time_part(parts, span);
    if (range.bounded)
        parts->is_newest_first =
            !bytes_equal(time_part_for(scheme, present, span, arena).first, range.first);
    if (expr_uses(scheme->key, "nanos") && !range.bounded) {
        scheme_text_append_name(
            g_string_append(g_string_prepend(part->expression, "cat("), ",nanos("), field->name);
        g_string_append(part->expression, "))");
        part->shape = shape_new(part->shape.min_length + 4, part->shape.max_length + 4, NULL);
        return;
    }
    gint64 step = span.last - span.first + 1;
    if (step <= DAY && span.first % step == 0)
        parts->reversed_time = epoch_part(parts, step, !parts->is_newest_first);
}

static gboolean needs_separator(const KeyPart *part)
{
    return part->shape.min_length != part->shape.max_length && !part->marks_its_end;
}

/* The fields that vary in length and could hold this byte. */
static guint32 fields_allowing(const KeyParts *parts, char byte)
{
    guint32 fields = 0;
    for (int i = -1; (i = g_bit_nth_lsf(parts->fields, i)) >= 0;)
        if (needs_separator(&parts->of[i]) && shape_allows(&parts->of[i].shape, byte))
            fields |= 1U << i;
    return fields;
}

static gboolean some_value_holds(const Workload *workload, guint32 fields, char byte)
{
    for (guint row = 0; fields && row < workload->rows->len; row++) {
        Record record;
        workload_record(workload, row, &record);
        for (int i = -1; (i = g_bit_nth_lsf(fields & record.known, i)) >= 0;)
            if (memchr(record.values[i].first.data, byte, record.values[i].first.length))
                return TRUE;
    }
    return FALSE;
}

/* A key splits in one way if at most one of its parts can hold the separator. Where two can, the
 * separator is a zero byte, which text does not hold. Bytes that do hold it follow their length. */
static void choose_separator(KeyParts *parts, const Workload *workload)
{
    const Scheme *scheme = parts->scheme;
    char present = parts->is_binary ? '\0' : '_';
    for (guint i = scheme->segment_count; i-- > 1;) {
        const Expr *part = scheme->segments[i];
        if (expr_is_constant(part) && part->domain.first.length == 1 &&
            !g_ascii_isalnum(*part->domain.first.data))
            present = *part->domain.first.data;
    }
    const char tried[] = {present, '_', '|', '#'};
    for (gsize i = 0; i < (parts->is_binary ? 1 : sizeof tried); i++) {
        guint32 open = fields_allowing(parts, parts->separator = tried[i]);
        if (__builtin_popcount(open) <= 1 && !some_value_holds(workload, open, tried[i]))
            return;
    }
    guint32 open = fields_allowing(parts, parts->separator = '\0');
    if (__builtin_popcount(open) > 1 && some_value_holds(workload, open, '\0'))
        parts->counted = open;
}

static gboolean key_is_binary(const Scheme *scheme)
{
    static const char *const functions[] = {"be",     "sortable", "unhex", "uuidbytes",
                                            "invert", "varint",   "zigzag"};
    gboolean found = FALSE;
    for (gsize i = 0; i < G_N_ELEMENTS(functions); i++)
        for (guint at = 0; at < scheme->segment_count; at++)
            found |= expr_calls(scheme->segments[at], functions[i]);
    return found;
}

KeyParts key_parts_find(const Workload *workload, guint32 fields)
{
    const Scheme *scheme = workload->scheme;
    KeyParts parts = {.scheme = scheme, .fields = fields, .is_binary = key_is_binary(scheme)};
    for (guint at = 0; at < scheme->segment_count; at++)
        for (int i = -1; (i = g_bit_nth_lsf(scheme->segments[at]->fields & fields, i)) >= 0;)
            if (scheme->segments[at]->reversible)
                field_order_add(&parts.present_order, i);
    Record record;
    workload_record(workload, 0, &record);
    for (int i = -1; (i = g_bit_nth_lsf(fields, i)) >= 0;) {
        const Field *field = &scheme->fields[i];
        gboolean must_be_exact = (workload->extra_fields & 1U << i) != 0;
        const Expr *present = must_be_exact ? NULL : present_part(scheme, i);
        field_order_add(&parts.present_order, i);
        if (i == scheme->time_field && record_get(&record, i))
            find_time_parts(&parts, &record, present, must_be_exact);
        else if (present || field->expr->domain.type == VALUE_TEXT)
            parts.of[i] = part_of_expr(present ? present : field->expr);
        else
            parts.of[i] = number_part(&parts, "", field, "");
    }
    choose_separator(&parts, workload);
    return parts;
}

void key_parts_clear(KeyParts *parts)
{
    for (int i = 0; i < RECORD_MAX_FIELDS; i++)
        if (parts->of[i].expression)
            g_string_free(parts->of[i].expression, TRUE);
    if (parts->reversed_time.expression)
        g_string_free(parts->reversed_time.expression, TRUE);
}

void key_parts_append_key(const KeyParts *parts, const FieldOrder *order, GString *out)
{
    for (guint i = 0; i < order->count; i++) {
        int field = order->fields[i];
        gboolean is_reversed = order->reverses_time && field == parts->scheme->time_field;
        const KeyPart *part = is_reversed ? &parts->reversed_time : &parts->of[field];
        if (parts->counted & 1U << field)
            g_string_append_printf(out, "{be(len(%s),2)}", part->expression->str);
        g_string_append_printf(out, "{%s}", part->expression->str);
        if (i + 1 < order->count && (!parts->is_binary || needs_separator(part)))
            escape_append_word(out, (Bytes){&parts->separator, 1}, "{}");
    }
}

void key_parts_append_input(const KeyParts *parts, guint32 fields, TimeUnit period, GString *out)
{
    const Scheme *scheme = parts->scheme;
    gboolean is_joined = __builtin_popcount(fields) + (period != WHOLE_TIME) > 1;
    const char *comma = "";
    g_string_append(out, is_joined ? "cat(" : "");
    for (int i = -1; (i = g_bit_nth_lsf(fields, i)) >= 0; comma = ", ") {
        g_string_append(out, comma);
        if (scheme->fields[i].expr->domain.type == VALUE_TEXT && !scheme->fields[i].nullable)
            scheme_text_append_name(out, scheme->fields[i].name);
        else
            g_string_append(out, parts->of[i].expression->str);
    }
    if (period != WHOLE_TIME) {
        g_string_append_printf(out, "%sfmt(", comma);
        scheme_text_append_name(out, scheme->fields[scheme->time_field].name);
        g_string_append_printf(out, ", \"%s\")", TIME_PATTERNS[period]);
    }
    g_string_append(out, is_joined ? ")" : "");
}
