/* Sums and products are taken on unsigned types, where C defines what an overflow gives. */
#include "keys/language/functions/arithmetic.h"

#include "base/error.h"
#include "keys/language/expr/function.h"

#define ANY_NUMBER value_unknown(VALUE_NUMBER)

static gint64 left(const Call *call)
{
    return call->args[0].low;
}

static gint64 right(const Call *call)
{
    return call->args[1].low;
}

/* The range from `low` that is as wide as both arguments together, unless part of it overflows. */
static Value widened(const Call *call, guint64 low)
{
    const Value *a = &call->args[0];
    const Value *b = &call->args[1];
    guint64 width = 0;
    if (!g_uint64_checked_add(&width, (guint64)a->high - (guint64)a->low,
                              (guint64)b->high - (guint64)b->low) ||
        (gint64)(low + width) < (gint64)low)
        return ANY_NUMBER;
    return value_range((gint64)low, (gint64)(low + width));
}

static Value add(const Call *call)
{
    return widened(call, (guint64)left(call) + (guint64)right(call));
}

static Value subtract(const Call *call)
{
    return widened(call, (guint64)left(call) - (guint64)call->args[1].high);
}

static Value multiply(const Call *call)
{
    return value_number((gint64)((guint64)left(call) * (guint64)right(call)));
}

static Value product_range(const Value *a, const Value *b)
{
    Value range = value_range(G_MAXINT64, G_MININT64);
    for (guint corner = 0; corner < 4; corner++) {
        gint64 product = 0;
        if (__builtin_mul_overflow(corner & 1 ? a->high : a->low, corner & 2 ? b->high : b->low,
                                   &product))
            return ANY_NUMBER;
        range = value_range(MIN(range.low, product), MAX(range.high, product));
    }
    return range;
}

static Value bound_multiply(const Call *call)
{
    return product_range(&call->args[0], &call->args[1]);
}

static gboolean right_is_positive_constant(const Call *call)
{
    return value_is_exact(&call->args[1]) && right(call) > 0;
}

static Value divide(const Call *call)
{
    if (right(call) == 0)
        return function_fail(call, "division by zero");
    return right(call) == -1 ? multiply(call) : value_number(left(call) / right(call));
}

static Value bound_divide(const Call *call)
{
    if (!right_is_positive_constant(call))
        return ANY_NUMBER;
    return value_range(left(call) / right(call), call->args[0].high / right(call));
}

static Value modulo(const Call *call)
{
    if (right(call) == 0)
        return function_fail(call, "division by zero");
    return value_number(right(call) == -1 ? 0 : left(call) % right(call));
}

static Value bound_modulo(const Call *call)
{
    if (!right_is_positive_constant(call))
        return ANY_NUMBER;
    const Value *a = &call->args[0];
    gint64 n = right(call);
    if (a->low / n == a->high / n)
        return value_range(a->low % n, a->high % n);
    Value range = value_range(a->low < 0 ? 1 - n : 0, a->high > 0 ? n - 1 : 0);
    if (a->one_negative) {
        range.low = a->low % n;
        range.one_negative = range.low < 0;
    }
    return range;
}

static Value floor_mod(const Call *call)
{
    Value result = modulo(call);
    if (value_is_exact(&result) && result.low != 0 && (result.low < 0) != (right(call) < 0))
        return value_number(result.low + right(call));
    return result;
}

static Value bound_floor_mod(const Call *call)
{
    if (left(call) >= 0)
        return bound_modulo(call);
    return right_is_positive_constant(call) ? value_range(0, right(call) - 1) : ANY_NUMBER;
}

static gboolean prepare_division(Expr *call, GError **error)
{
    const Expr *divisor = call->args[1];
    return !expr_is_constant(divisor) || divisor->domain.low != 0 ||
           user_fail(error, "division by zero");
}

static gboolean is_scaled_by_constant(const Expr *call)
{
    if (!function_has_one_input(call))
        return FALSE;
    if (call->args[0]->reversible)
        return call->args[1]->domain.low > 0;
    return expr_calls(call, "*") && call->args[0]->domain.low > 0;
}

static guint distance(const Call *call)
{
    return (guint)(right(call) & 63);
}

static Value shift_left(const Call *call)
{
    return value_number((gint64)((guint64)left(call) << distance(call)));
}

static Value bound_shift_left(const Call *call)
{
    if (!value_is_exact(&call->args[1]) || distance(call) == 63)
        return ANY_NUMBER;
    Value factor = value_number((gint64)1 << distance(call));
    return product_range(&call->args[0], &factor);
}

static Value shift_right(const Call *call)
{
    if (!value_is_exact(&call->args[1]))
        return ANY_NUMBER;
    return value_range(left(call) >> distance(call), call->args[0].high >> distance(call));
}

static Value shift_unsigned(const Call *call)
{
    if (!value_is_exact(&call->args[1]) || distance(call) == 0)
        return shift_right(call);
    gboolean spans_zero = left(call) < 0 && call->args[0].high >= 0;
    guint64 low = spans_zero ? 0 : (guint64)left(call);
    guint64 high = spans_zero ? G_MAXUINT64 : (guint64)call->args[0].high;
    return value_range((gint64)(low >> distance(call)), (gint64)(high >> distance(call)));
}

static Value bit_and(const Call *call)
{
    return value_number(left(call) & right(call));
}

static Value bound_and(const Call *call)
{
    Value range = ANY_NUMBER;
    for (guint i = 0; i < 2; i++)
        if (call->args[i].low >= 0)
            range = value_range(0, MIN(range.high, call->args[i].high));
    return range;
}

static Value bit_or(const Call *call)
{
    return value_number(left(call) | right(call));
}

static Value bit_xor(const Call *call)
{
    return value_number(left(call) ^ right(call));
}

static Value bound_or(const Call *call)
{
    if (left(call) < 0 || right(call) < 0)
        return ANY_NUMBER;
    guint64 mask = 0;
    while (mask < (guint64)MAX(call->args[0].high, call->args[1].high))
        mask = mask << 1 | 1;
    return value_range(0, (gint64)mask);
}

static Value bound_xor(const Call *call)
{
    /* Flipping the sign bit is adding MIN, and keeps the order within a range. */
    gboolean flips_sign = call->args[0].high == G_MININT64 || call->args[1].high == G_MININT64;
    return flips_sign ? add(call) : bound_or(call);
}

static Value to_int(const Call *call)
{
    const Value *a = &call->args[0];
    gint32 low = (gint32)a->low;
    gint32 high = (gint32)a->high;
    if ((guint64)a->high - (guint64)a->low > G_MAXUINT32 || low > high)
        return value_range(G_MININT32, G_MAXINT32);
    return value_range(low, high);
}

static Value absolute_int(const Call *call)
{
    Value a = to_int(call);
    if (a.low >= 0 || a.high == G_MININT32)
        return a;
    if (a.low > G_MININT32)
        return value_range(a.high < 0 ? -a.high : 0, MAX(-a.low, a.high));
    a.high = G_MAXINT32;
    a.one_negative = TRUE;
    return a;
}

static Value any(const Call *call)
{
    return value_range(0, left(call) - 1);
}

static gboolean prepare_any(Expr *call, GError **error)
{
    return call->args[0]->domain.low > 0 || user_fail(error, "any() needs at least one choice");
}

#define BINARY(text, level) FUNCTION_TO_NUMBER(text, "nn", 2), .precedence = (level)

const Function ARITHMETIC_FUNCTIONS[] = {
    {BINARY("*", 6), .apply = multiply, .bound = bound_multiply,
     .reversible = is_scaled_by_constant},
    {BINARY("/", 6), .apply = divide, .bound = bound_divide, .prepare = prepare_division,
     .reversible = is_scaled_by_constant},
    {BINARY("%", 6), .apply = modulo, .bound = bound_modulo, .prepare = prepare_division},
    {BINARY("+", 5), .apply = add, .bound = add, .reversible = function_has_one_input},
    {BINARY("-", 5), .apply = subtract, .bound = subtract, .reversible = function_has_one_input},
    {BINARY("<<", 4), .apply = shift_left, .bound = bound_shift_left},
    /* Before ">>", which the parser would otherwise find first. */
    {BINARY(">>>", 4), .apply = shift_unsigned, .bound = shift_unsigned},
    {BINARY(">>", 4), .apply = shift_right, .bound = shift_right},
    {BINARY("&", 3), .apply = bit_and, .bound = bound_and},
    {BINARY("^", 2), .apply = bit_xor, .bound = bound_xor, .reversible = function_has_one_input},
    {BINARY("|", 1), .apply = bit_or, .bound = bound_or},
    {BINARY("floormod", 0), .apply = floor_mod, .bound = bound_floor_mod,
     .prepare = prepare_division},
    {FUNCTION_TO_NUMBER("i32", "n", 1), .apply = to_int, .bound = to_int,
     .reversible = function_has_one_input},
    {FUNCTION_TO_NUMBER("abs32", "n", 1), .apply = absolute_int, .bound = absolute_int},
    {FUNCTION_TO_NUMBER("any", "N", 1), .apply = any, .prepare = prepare_any},
    {0},
};
