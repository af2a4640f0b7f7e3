#include "keys/query/condition.h"

#include <string.h>

#include "base/error.h"
#include "base/escape.h"
#include "keys/query/field_parse.h"
#include "keys/query/typed.h"

enum {
    MAX_COMPARED_DIGITS = 18 /* that fit a 64-bit number */
};

static const char *const SIGNS[] = {[RELATION_EQUAL] = "=",
                                    [RELATION_ABOVE] = ">",
                                    [RELATION_AT_LEAST] = ">=",
                                    [RELATION_BELOW] = "<",
                                    [RELATION_AT_MOST] = "<="};

gboolean relation_named(const char *sign, Relation *relation)
{
    for (*relation = 0; *relation < G_N_ELEMENTS(SIGNS); ++*relation)
        if (g_str_equal(sign, SIGNS[*relation]))
            return TRUE;
    return FALSE;
}

const char *relation_sign(Relation relation)
{
    return SIGNS[relation];
}

gboolean relation_sets_low_end(Relation relation)
{
    return relation == RELATION_ABOVE || relation == RELATION_AT_LEAST;
}

gboolean relation_is_strict(Relation relation)
{
    return relation == RELATION_ABOVE || relation == RELATION_BELOW;
}

static guint8 open_ends(gboolean low, gboolean high)
{
    return (low ? VALUE_OPEN_LOW : 0) | (high ? VALUE_OPEN_HIGH : 0);
}

static gboolean fail_no_value(const char *name, Relation relation, const char *text, GError **error)
{
    return user_fail(error, "no value of %s is %s %s", name, SIGNS[relation], text);
}

gboolean field_holds_digits(const Field *field)
{
    return field->type == FIELD_PHONE || field->type == FIELD_DIGITS;
}

static gboolean read_digits(const Field *field, const char *text, GStringChunk *arena, Bytes *bytes,
                            GError **error)
{
    g_autofree char *typed = typed_normalise(text);
    if (strchr(typed, ',') && g_regex_match_simple("\\d, ?\\+?\\d{4}", typed, 0, 0))
        return user_fail(error,
                         "%s takes one value, and '%s' has several; ask for each value separately",
                         field->name, typed);
    if (field->type == FIELD_PHONE) {
        g_autofree char *phone = typed_phone(text, field->country, error);
        *bytes = bytes_copy(arena, bytes_of(phone));
        return phone != NULL;
    }
    g_auto(GStrv) groups = g_strsplit_set(typed, " -(),", -1);
    g_autofree char *digits = g_strjoinv("", groups);
    *bytes = bytes_copy(arena, bytes_of(digits));
    return bytes_are_digits(*bytes) ||
           user_fail(error, "%s takes only digits, not '%s'", field->name, typed);
}

/* The bytes that a text field stores for a typed value. No text is NULL. */
static gboolean read_bytes(const ConditionReader *reader, const Field *field, const char *text,
                           Bytes *bytes, GError **error)
{
    if (field_holds_digits(field))
        return read_digits(field, text, reader->arena, bytes, error);
    if (!field->format || (!*text && field->nullable))
        return escape_parse(reader->arena, text, bytes, error);
    const Shape *shape = &field->expr->shape;
    const CodecOptions options = {shape->min_length == shape->max_length ? shape->max_length : 0,
                                  reader->scheme->zone};
    g_autoptr(GString) stored = g_string_new(NULL);
    if (!field->format->encode || !field->format->encode(text, &options, stored))
        return user_fail(error, "%s has the type %s, and cannot be '%s'", field->name,
                         field->format->name, text);
    *bytes = bytes_copy(reader->arena, bytes_of_string(stored));
    return TRUE;
}

static gboolean read_text(const ConditionReader *reader, const Field *field, const char *text,
                          Value *value, GError **error)
{
    const Shape *shape = &field->expr->shape;
    Bytes bytes = BYTES_NONE;
    if (!read_bytes(reader, field, text, &bytes, error))
        return FALSE;
    *value = value_text(bytes);
    if (bytes.length > KEY_MAX_LENGTH)
        return user_fail(error, "%s is longer than a row key can be", field->name);
    Bytes refused = bytes_head(bytes_skip(bytes, shape_allowed_length(shape, bytes)), 1);
    if (refused.length) {
        g_autofree char *shown = escape(refused, ESCAPE_KEY);
        return user_fail(error, "%s cannot hold '%s' in this scheme, but '%s' does", field->name,
                         shown, text);
    }
    return (field->nullable && bytes.length == 0) ||
           (bytes.length >= shape->min_length && bytes.length <= shape->max_length) ||
           user_fail(error, "%s has %zu bytes in this scheme, but '%s' has %zu", field->name,
                     shape->max_length, text, bytes.length);
}

/* The first text above "abc" is "abc\0". */
static gboolean compare_text(const ConditionReader *reader, const Field *field, Relation relation,
                             const char *text, Value *value, GError **error)
{
    Bytes limit = BYTES_NONE;
    if (field->format && !field->format->sorts)
        return user_fail(
            error, "%s cannot be compared, because the bytes of a %s do not sort as its values do",
            field->name, field->format->name);
    if (field->format && !*text)
        return user_fail(error, "%s needs a value to be compared with", field->name);
    if (!read_bytes(reader, field, text, &limit, error))
        return FALSE;
    if (limit.length >= KEY_MAX_LENGTH)
        return user_fail(error, "%s is longer than a row key can be", field->name);
    if (relation == RELATION_ABOVE || relation == RELATION_AT_MOST)
        limit = bytes_join(reader->arena, limit, (Bytes){"", 1});
    *value = value_unknown(VALUE_TEXT);
    value->compared = VALUE_BY_BYTES;
    value->open_ends = open_ends(!relation_sets_low_end(relation), relation_sets_low_end(relation));
    *(relation_sets_low_end(relation) ? &value->first : &value->last) = limit;
    return relation_sets_low_end(relation) || limit.length ||
           fail_no_value(field->name, relation, "''", error);
}

/* N, LOW..HIGH, LOW.. or ..HIGH */
static gboolean read_range(const Field *field, const char *typed, Value domain, Value *value,
                           GError **error)
{
    const char *dots = strstr(typed, "..");
    Bytes low = dots ? (Bytes){typed, (gsize)(dots - typed)} : bytes_of(typed);
    Bytes high = dots ? bytes_of(dots + 2) : low;
    *value = domain;
    value->open_ends = open_ends(low.length == 0, high.length == 0);
    if (low.length + high.length == 0 || (low.length && !bytes_to_number(low, &value->low)) ||
        (high.length && !bytes_to_number(high, &value->high)) ||
        (!value->open_ends && value->low > value->high))
        return user_fail(error, "%s takes a whole number or a range LOW..HIGH, not '%s'",
                         field->name, typed);
    return (value->low >= domain.low && value->high <= domain.high && value->low <= value->high) ||
           user_fail(error, "%s must be from %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT ", not %s",
                     field->name, domain.low, domain.high, typed);
}

static gboolean read_number(const Field *field, Relation relation, const char *text, Value domain,
                            Value *value, GError **error)
{
    g_autofree char *typed = typed_normalise(text);
    if (relation == RELATION_EQUAL)
        return read_range(field, typed, domain, value, error);
    gint64 limit = 0;
    if (!bytes_to_number(bytes_of(typed), &limit))
        return user_fail(error, "%s is compared with a whole number, not with '%s'", field->name,
                         typed);
    gboolean low = relation_sets_low_end(relation);
    if (relation_is_strict(relation) && __builtin_add_overflow(limit, low ? 1 : -1, &limit))
        return fail_no_value(field->name, relation, typed, error);
    *value = low ? value_range(MAX(limit, domain.low), domain.high)
                 : value_range(domain.low, MIN(limit, domain.high));
    value->open_ends = open_ends(!low, low);
    return value->low <= value->high || fail_no_value(field->name, relation, typed, error);
}

static Bytes with_zeros(gint64 number, gsize width, GStringChunk *arena)
{
    char digits[MAX_COMPARED_DIGITS + 1];
    g_snprintf(digits, sizeof digits, "%0*" G_GINT64_FORMAT, (int)width, number);
    return bytes_copy(arena, bytes_of(digits));
}

/* Digits are compared as numbers. Those of a fixed length sort that way too, and can narrow a scan.
 */
static gboolean compare_digits(const Field *field, Relation relation, const char *text,
                               GStringChunk *arena, Value *value, GError **error)
{
    const Shape *shape = &field->expr->shape;
    gboolean fixed = shape->min_length == shape->max_length;
    if (fixed && shape->max_length > MAX_COMPARED_DIGITS)
        return user_fail(error, "%s has more than %d digits, and so cannot be compared",
                         field->name, MAX_COMPARED_DIGITS);
    gint64 most = fixed ? 0 : G_MAXINT64;
    for (gsize i = 0; fixed && i < shape->max_length; i++)
        most = most * 10 + 9;
    if (!read_number(field, relation, text, value_range(0, most), value, error))
        return FALSE;
    value->type = VALUE_TEXT;
    value->compared = VALUE_BY_NUMBER;
    value->bounded = fixed;
    if (fixed) {
        value->first = with_zeros(value->low, shape->max_length, arena);
        value->last = with_zeros(value->high, shape->max_length, arena);
    }
    return TRUE;
}

static Value value_of_period(const Period *period)
{
    Value value = value_range(period->open_start ? G_MININT64 : period->span.first,
                              period->open_end ? G_MAXINT64 : period->span.last);
    value.open_ends = open_ends(period->open_start, period->open_end);
    return value;
}

static gboolean stores_local_minutes(const Scheme *scheme, int field)
{
    for (guint i = 0; i < scheme->nodes->len; i++) {
        const Expr *expr = scheme->nodes->pdata[i];
        if (expr->fields & 1U << field && expr_calls(expr, "fmt") &&
            pattern_finest(expr->pattern, expr->pattern->width) >= UNIT_MINUTE)
            return TRUE;
    }
    return FALSE;
}

/* Whether the moment picks one of two instants at which the zone's clock shows the same time. */
static gboolean picks_one_of_two(const Moment *moment, GTimeZone *zone, gint64 instant)
{
    Span both = moment->has_offset ? calendar_span_at(zone, instant, UNIT_MILLI) : (Span){0};
    return both.first != both.last;
}

/* Rows that hold only the local time cannot be sorted into the two passes of a repeated hour. */
static gboolean check_ends(const Scheme *scheme, int field, const Period *period, GError **error)
{
    return !period_is_range(period) ||
           !(picks_one_of_two(&period->from, scheme->zone, period->span.first) ||
             picks_one_of_two(&period->to, scheme->zone, period->span.last)) ||
           !stores_local_minutes(scheme, field) ||
           user_fail(error,
                     "this scheme stores %s as the local time in %s, and the range ends in the "
                     "hour that repeats when the clocks go back. Give the range without an offset",
                     scheme->fields[field].name, scheme->zone_name);
}

gboolean condition_read_period(const char *name, Relation relation, const char *text,
                               const PeriodReader *periods, Period *period, GError **error)
{
    if (!period_parse_typed(text, periods, period, error))
        return FALSE;
    if (relation != RELATION_EQUAL) {
        gboolean low = relation_sets_low_end(relation);
        if (period_is_range(period))
            return user_fail(error, "%s is compared with one period, not with the range '%s'", name,
                             text);
        if (relation_is_strict(relation) && !period_step(period, periods->zone, low ? 1 : -1))
            return fail_no_value(name, relation, text, error);
        period_open(period, periods->zone, low);
    }
    return TRUE;
}

static gboolean read_time(const ConditionReader *reader, int index, Relation relation,
                          const char *text, Condition *condition, GError **error)
{
    const Field *field = &reader->scheme->fields[index];
    Period *period = &condition->period;
    GTimeZone *zone = reader->scheme->zone;
    const PeriodReader periods = {zone, reader->now, field_is_local_time(reader->scheme, index),
                                  reader->is_named};
    if (!condition_read_period(field->name, relation, text, &periods, period, error))
        return FALSE;
    condition->value = value_of_period(period);
    return check_ends(reader->scheme, index, period, error);
}

/* LOW..HIGH, LOW.. or ..HIGH, of a field that is stored as bytes but is no text. */
static gboolean read_typed_range(const ConditionReader *reader, const Field *field,
                                 const char *text, Condition *condition, GError **error)
{
    g_auto(GStrv) ends = g_strsplit(text, "..", 2);
    Condition high = {0};
    if (!*ends[0])
        return compare_text(reader, field, RELATION_AT_MOST, ends[1], &condition->value, error);
    return compare_text(reader, field, RELATION_AT_LEAST, ends[0], &condition->value, error) &&
           (!*ends[1] ||
            (compare_text(reader, field, RELATION_AT_MOST, ends[1], &high.value, error) &&
             condition_add(field, condition, &high, error)));
}

gboolean condition_parse(const ConditionReader *reader, int index, Relation relation,
                         const char *text, Condition *condition, GError **error)
{
    const Field *field = &reader->scheme->fields[index];
    Value *value = &condition->value;
    *condition = (Condition){0};
    if (field->type == FIELD_TIME)
        return read_time(reader, index, relation, text, condition, error);
    if (field->type == FIELD_INT)
        return read_number(field, relation, text, field->expr->domain, value, error);
    if (field_holds_digits(field) && (relation != RELATION_EQUAL || strstr(text, "..")))
        return compare_digits(field, relation, text, reader->arena, value, error);
    if (relation != RELATION_EQUAL)
        return compare_text(reader, field, relation, text, value, error);
    if (field->format && !field->format->in_text && field->format->sorts && strstr(text, ".."))
        return read_typed_range(reader, field, text, condition, error);
    return read_text(reader, field, text, value, error);
}

gboolean condition_add(const Field *field, Condition *condition, const Condition *other,
                       GError **error)
{
    if ((condition->value.open_ends ^ other->value.open_ends) != (VALUE_OPEN_LOW | VALUE_OPEN_HIGH))
        return user_fail(error, "%s is given twice", field->name);
    gboolean is_low = condition->value.open_ends == VALUE_OPEN_HIGH;
    Condition both = is_low ? *condition : *other;
    const Condition *high = is_low ? other : condition;
    both.value.high = high->value.high;
    both.value.last = high->value.last;
    both.value.open_ends = 0;
    both.period.to = high->period.to;
    both.period.span.last = high->period.span.last;
    both.period.open_end = both.period.unfinished = FALSE;
    *condition = both;
    gboolean empty = both.value.compared == VALUE_BY_BYTES
                         ? bytes_compare(both.value.first, both.value.last) >= 0
                         : both.value.low > both.value.high;
    return !empty || user_fail(error, "no value of %s is within both limits", field->name);
}

gboolean condition_limit_is_above(const Field *field, Bytes limit)
{
    const Shape *shape = &field->expr->shape;
    gboolean has_length = field->format && shape->min_length == shape->max_length;
    return limit.length > (has_length ? shape->max_length : 0) &&
           limit.data[limit.length - 1] == '\0';
}

void condition_append_after_sign(GString *word, const char *text)
{
    gsize escaped = typed_sign_length(text);
    for (gsize i = 0; i < escaped; i++)
        escape_append_byte(word, text[i]);
    g_string_append(word, text + escaped);
}

static void append_value(const Scheme *scheme, int field, const Value *value, GString *word)
{
    g_autoptr(GString) text = g_string_new(NULL);
    scheme_append_value(scheme, field, value, text);
    condition_append_after_sign(word, text->str);
}

/* `plain` is the relation to the limit itself, and `shorter` that to it without its last byte. */
static char *text_limit(const Scheme *scheme, int field, Bytes limit, Relation plain,
                        Relation shorter)
{
    gboolean is_above = condition_limit_is_above(&scheme->fields[field], limit);
    GString *word = g_string_new(SIGNS[is_above ? shorter : plain]);
    Value value = value_text(bytes_head(limit, limit.length - (is_above ? 1 : 0)));
    append_value(scheme, field, &value, word);
    return g_string_free(word, FALSE);
}

void condition_add_words(const Scheme *scheme, int field, const Condition *condition,
                         GPtrArray *words)
{
    const Value *value = &condition->value;
    gboolean has_low = !(value->open_ends & VALUE_OPEN_LOW);
    gboolean has_high = !(value->open_ends & VALUE_OPEN_HIGH);
    if (value->compared == VALUE_BY_BYTES) {
        if (has_low)
            g_ptr_array_add(
                words, text_limit(scheme, field, value->first, RELATION_AT_LEAST, RELATION_ABOVE));
        if (has_high)
            g_ptr_array_add(
                words, text_limit(scheme, field, value->last, RELATION_BELOW, RELATION_AT_MOST));
        return;
    }
    GString *word = g_string_new(SIGNS[RELATION_EQUAL]);
    if (scheme->fields[field].type == FIELD_TIME) {
        period_append(word, &condition->period);
    } else if (value->compared || value->open_ends || !value_is_exact(value)) {
        if (has_low)
            g_string_append_printf(word, "%" G_GINT64_FORMAT, value->low);
        g_string_append(word, "..");
        if (has_high)
            g_string_append_printf(word, "%" G_GINT64_FORMAT, value->high);
    } else {
        append_value(scheme, field, value, word);
    }
    g_ptr_array_add(words, g_string_free(word, FALSE));
}
