#include "keys/query/column_filter.h"

#include "keys/language/cell_filter.h"
#include "keys/values/integers.h"
#include "keys/values/reals.h"
#include "keys/values/text_number.h"
#include "keys/values/times.h"
#include "keys/values/types.h"

typedef struct {
    const ColumnCondition *condition;
    CellFilter *filter;
    GStringChunk *arena;
} Builder;

static void add_range(const Builder *builder, Bytes first, Bytes last)
{
    builder->filter->ranges[builder->filter->range_count++] = (ByteRange){first, last};
}

static void add_numbers(const Builder *builder, Span numbers, gsize width)
{
    CellFilter *filter = builder->filter;
    filter->range_count += ranges_of_numbers(numbers.first, numbers.last, width, FALSE,
                                             builder->arena, filter->ranges + filter->range_count);
}

/* `inward` is 1 at the low end and -1 at the high end. With 0, an excluded limit is kept. */
static gint64 whole_limit(const ColumnLimit *limit, gint64 open, int inward)
{
    gboolean is_exact = FALSE;
    gint64 whole = limit->value.data ? text_number_whole(limit->value, &is_exact) : open;
    return is_exact && limit->is_excluded && whole != -1 - open ? whole + inward : whole;
}

/* The whole parts of the values that it allows. */
static Span whole_limits(const ColumnCondition *condition, gboolean has_fractions)
{
    return (Span){whole_limit(&condition->low, G_MININT64, has_fractions ? 0 : 1),
                  whole_limit(&condition->high, G_MAXINT64, has_fractions ? 0 : -1)};
}

/* A real number's place among those of its width: its bits without the sign, negated if it has one.
 */
static gint64 real_limit(const ColumnLimit *limit, gsize width, int inward)
{
    const CodecOptions options = {.width = width};
    gint64 greatest = G_MAXINT64 >> (64 - 8 * width);
    g_autoptr(GString) bytes = g_string_new(NULL);
    if (!limit->value.data || !real_encode(limit->value.data, &options, bytes))
        return -inward * greatest;
    gint64 bits = bytes_big_endian(bytes_of_string(bytes), TRUE);
    return (bits < 0 ? -(bits & greatest) : bits) + (limit->is_excluded ? inward : 0);
}

static void add_reals(const Builder *builder, gsize width)
{
    gint64 low = real_limit(&builder->condition->low, width, 1);
    gint64 high = real_limit(&builder->condition->high, width, -1);
    guint64 sign = (guint64)1 << (8 * width - 1);
    if (high >= 0)
        add_range(builder, bytes_of_number(builder->arena, (guint64)MAX(low, 0), width),
                  bytes_of_number(builder->arena, (guint64)high, width));
    if (low <= 0)
        add_range(builder, bytes_of_number(builder->arena, sign | -(guint64)MIN(high, 0), width),
                  bytes_of_number(builder->arena, sign | -(guint64)low, width));
}

/* It is open if the type cannot hold the limit. Of a real number's two zeros, -0.0 sorts first. */
static Bytes sorted_limit(const Builder *builder, const ColumnLimit *limit, const char *zero)
{
    g_autoptr(GString) bytes = g_string_new(NULL);
    CellType type = builder->condition->type;
    if (!limit->value.data)
        return BYTES_NONE;
    gboolean is_zero = text_number_compare(limit->value, bytes_of("0")) == 0;
    return (is_zero && cell_type_encode(type, zero, NULL, bytes, NULL)) ||
                   cell_type_encode(type, limit->value.data, NULL, bytes, NULL)
               ? bytes_copy(builder->arena, bytes_of_string(bytes))
               : BYTES_NONE;
}

static void add_text_numbers(const Builder *builder)
{
    Span wholes = whole_limits(builder->condition, TRUE);
    BytePattern pattern = cell_filter_add_pattern(builder->filter);
    byte_pattern_add_numbers(&pattern, wholes.first, wholes.last);
    g_string_append(pattern.text, "(?![0-9])|(?![-+]?[0-9]++(?:\\.[0-9]*+)?\\z)");
}

/* A time is 8 bytes or digits, and seconds may also be 4 bytes. */
static void add_epoch_times(const Builder *builder, gint64 unit)
{
    Span span = builder->condition->span;
    Span counts = {span.first / unit, span.last / unit};
    add_numbers(builder, counts, sizeof(gint64));
    BytePattern pattern = cell_filter_add_pattern(builder->filter);
    byte_pattern_add_numbers(&pattern, counts.first, counts.last);
    g_string_append(pattern.text, "\\z|(?!-?[0-9]++\\z)");
    byte_pattern_add_other_length(&pattern, sizeof(gint64));
    if (unit > 1) {
        add_numbers(builder, counts, sizeof(gint32));
        byte_pattern_add_other_length(&pattern, sizeof(gint32));
    }
}

static void add_bytes(const Builder *builder)
{
    const ColumnCondition *condition = builder->condition;
    Bytes first = condition->low.value;
    if (condition->low.is_excluded)
        first = bytes_join(builder->arena, first, (Bytes){"", 1});
    add_range(builder, first, condition->high.value);
    builder->filter->excludes_last = condition->high.is_excluded;
}

static void add_truth(const Builder *builder)
{
    if (bytes_equal(builder->condition->low.value, bytes_of("true")))
        add_range(builder, bytes_of("\1"), BYTES_NONE);
    else
        add_range(builder, (Bytes){"", 1}, (Bytes){"", 1});
}

/* FALSE if the order of the type's bytes says nothing about its values. */
static gboolean add_values(const Builder *builder)
{
    const ColumnCondition *condition = builder->condition;
    const BaseType *base = condition->type.base;
    if (base->compared == COMPARED_AS_BYTES)
        add_bytes(builder);
    else if (base->decode == boolean_decode)
        add_truth(builder);
    else if (base->decode == integer_decode)
        add_numbers(builder, whole_limits(condition, FALSE), base->width);
    else if (base->decode == real_decode)
        add_reals(builder, base->width);
    else if (base->decode == text_number_decode)
        add_text_numbers(builder);
    else if (base->decode == millis_decode || base->decode == seconds_decode)
        add_epoch_times(builder, base->decode == millis_decode ? 1 : 1000);
    else if (base->sorts && base->width && !base->is_time)
        add_range(builder, sorted_limit(builder, &condition->low, "-0.0"),
                  sorted_limit(builder, &condition->high, "0"));
    else
        return FALSE;
    if (base->width) {
        BytePattern pattern = cell_filter_add_pattern(builder->filter);
        byte_pattern_add_other_length(&pattern, base->width);
    }
    return TRUE;
}

void column_filter_add(const GArray *conditions, GString *out)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(64);
    for (guint i = 0; i < conditions->len; i++) {
        const ColumnCondition *condition = &g_array_index(conditions, ColumnCondition, i);
        g_auto(CellFilter) filter = cell_filter_new();
        const Builder builder = {condition, &filter, arena};
        filter.passes_missing = column_condition_asks_for_none(condition);
        if (filter.passes_missing)
            add_range(&builder, bytes_of(""), bytes_of(""));
        else if (condition->type.compression || !add_values(&builder))
            add_range(&builder, BYTES_NONE, BYTES_NONE);
        cell_filter_append(&filter, condition->column, out);
    }
}
