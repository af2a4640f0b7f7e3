#include "keys/language/functions/convert.h"

#include "base/escape.h"
#include "keys/language/expr/function.h"

static Value parse_decimal(const Call *call)
{
    gint64 number = 0;
    if (bytes_to_number(call_text(call), &number))
        return value_number(number);
    g_autofree char *shown = escape(call_text(call), ESCAPE_VALUE);
    return function_fail(call, "int() needs a 64-bit decimal number, not \"%s\"", shown);
}

static Value bound_parse_decimal(const Call *call)
{
    const Value *text = &call->args[0];
    const Shape *shape = &call->expr->args[0]->shape;
    Value range = value_unknown(VALUE_NUMBER);
    if (shape_allows(shape, '-') || shape_allows(shape, '+'))
        return range;
    if (text->bounded && bytes_to_number(text->first, &range.low) &&
        bytes_to_number(text->last, &range.high))
        return range;
    if (shape->max_length > 18)
        return value_range(0, G_MAXINT64);
    gint64 limit = 1;
    for (gsize i = 0; i < shape->max_length; i++)
        limit *= 10;
    return value_range(0, limit - 1);
}

/* Leading zeros can be restored only when the width is known. */
static gboolean reads_fixed_width(const Expr *call)
{
    const Expr *text = call->args[0];
    return text->reversible && text->shape.min_length == text->shape.max_length &&
           text->shape.max_length <= 19;
}

static Value parse_big_endian(const Call *call)
{
    if (call_text(call).length > 8)
        return function_fail(call, "sbe() reads at most 8 bytes, not %zu", call_text(call).length);
    return value_number(bytes_big_endian(call_text(call), TRUE));
}

static Value padded_decimal(const Call *call, int total_width)
{
    /* printf is not used, since it would take a third of the time of making a key. */
    char text[80];
    char *at = text + sizeof text;
    gint64 number = call->args[0].low;
    guint64 rest = number < 0 ? -(guint64)number : (guint64)number;
    for (int left = total_width - (number < 0); rest || left > 0 || at == text + sizeof text;
         rest /= 10, left--)
        *--at = (char)('0' + rest % 10);
    if (number < 0)
        *--at = '-';
    return value_text(bytes_copy(call->arena, (Bytes){at, (gsize)(text + sizeof text - at)}));
}

static Value decimal(const Call *call)
{
    return padded_decimal(call, (int)expr_width(call->expr));
}

static Value decimal_format(const Call *call)
{
    return padded_decimal(call, (int)expr_width(call->expr) + (call->args[0].low < 0));
}

static Value bound_decimal(const Call *call)
{
    return call->args[0].low >= 0 ? function_at_both_ends(call) : value_unknown(VALUE_TEXT);
}

static gsize decimal_length(gint64 number)
{
    return (gsize)g_snprintf(NULL, 0, "%" G_GINT64_FORMAT, number);
}

static Shape shape_of_dec(const Expr *call)
{
    const Value *number = &call->args[0]->domain;
    gsize width = expr_width(call);
    gboolean negative = number->low < 0;
    gsize shortest = negative ? 1 : decimal_length(number->low);
    gsize longest = MAX(decimal_length(number->low), decimal_length(number->high));
    /* decf puts the sign before the padded width. */
    return shape_new(MAX(shortest, width), MAX(longest, width + (negative ? 1 : 0)),
                     negative ? "-0123456789" : "0123456789");
}

static Value big_endian(const Call *call)
{
    return value_text(
        bytes_of_number(call->arena, (guint64)call->args[0].low, expr_width(call->expr)));
}

static Value bound_big_endian(const Call *call)
{
    int kept_bits = MIN(8 * (int)expr_width(call->expr), 63);
    gboolean wraps = call->args[0].low >> kept_bits != call->args[0].high >> kept_bits;
    return wraps ? value_unknown(VALUE_TEXT) : function_at_both_ends(call);
}

static gboolean prepare_decimal(Expr *call, GError **error)
{
    return function_check_width(call, 0, 64, error);
}

static Value format_time(const Call *call)
{
    gint64 instant = call->args[0].low;
    Civil civil = calendar_civil(call->zone, instant);
    if (civil.part[UNIT_YEAR] < 1 || civil.part[UNIT_YEAR] > 9999)
        return function_fail(call, "fmt() cannot write %" G_GINT64_FORMAT " as a date", instant);
    return value_text(pattern_format(call->expr->pattern, &civil, call->arena));
}

static Value bound_format_time(const Call *call)
{
    const Value *time = &call->args[0];
    Civil first = calendar_civil(call->zone, time->low);
    Civil last = calendar_civil(call->zone, time->high);
    return pattern_keeps_order(call->expr->pattern, &first, &last) ? function_at_both_ends(call)
                                                                   : value_unknown(VALUE_TEXT);
}

static Shape shape_of_fmt(const Expr *call)
{
    Shape shape = shape_of_text((Bytes){call->pattern->text, call->pattern->width});
    shape_allow(&shape, bytes_of("0123456789"));
    return shape;
}

static gboolean prepare_format_time(Expr *call, GError **error)
{
    call->pattern = g_new(Pattern, 1);
    return pattern_parse(call->pattern, call->args[1]->domain.first, error);
}

const Function CONVERT_FUNCTIONS[] = {
    {FUNCTION_TO_NUMBER("int", "s", 1), .apply = parse_decimal, .bound = bound_parse_decimal,
     .reversible = reads_fixed_width},
    {FUNCTION_TO_NUMBER("sbe", "s", 1), .apply = parse_big_endian},
    {FUNCTION_TO_TEXT("dec", "nN", 1, shape_of_dec), .apply = decimal, .bound = bound_decimal,
     .prepare = prepare_decimal, .reversible = function_has_one_input},
    {FUNCTION_TO_TEXT("decf", "nN", 2, shape_of_dec), .apply = decimal_format,
     .bound = bound_decimal, .prepare = prepare_decimal, .reversible = function_has_one_input},
    {FUNCTION_TO_TEXT("be", "nN", 2, function_shape_of_width), .apply = big_endian,
     .bound = bound_big_endian, .prepare = function_prepare_binary,
     .reversible = function_has_one_input},
    {FUNCTION_TO_TEXT("fmt", "nS", 2, shape_of_fmt), .apply = format_time,
     .bound = bound_format_time, .prepare = prepare_format_time,
     .reversible = function_has_one_input},
    {0},
};
