#include "keys/language/functions/sorting.h"

#include "base/error.h"
#include "keys/language/expr/function.h"
#include "keys/values/integers.h"
#include "keys/values/phoenix_decimal.h"

#define ZERO_BYTE ((Bytes){"", 1})

static gint64 greatest_of(const Call *call)
{
    return G_MAXINT64 >> (64 - 8 * expr_width(call->expr));
}

static gboolean fits_width(const Call *call)
{
    return call->args[0].low >= -greatest_of(call) - 1 && call->args[0].high <= greatest_of(call);
}

static Value sortable(const Call *call)
{
    if (!fits_width(call))
        return function_fail(call,
                             "sortable() cannot write %" G_GINT64_FORMAT
                             " in that number of bytes; give it a larger width",
                             call->args[0].low);
    guint64 number = (guint64)call->args[0].low + (guint64)greatest_of(call) + 1;
    return value_text(bytes_of_number(call->arena, number, expr_width(call->expr)));
}

static Value bound_sortable(const Call *call)
{
    Value args[] = {value_range(MAX(call->args[0].low, -greatest_of(call) - 1),
                                MIN(call->args[0].high, greatest_of(call))),
                    call->args[1]};
    return function_at_both_ends(&(Call){call->expr, args, call->zone, call->arena, NULL});
}

/* A time that was not read from a row stands for its whole millisecond. */
static Value nanos(const Call *call)
{
    if (call->args[0].first.length == NANOS_WIDTH)
        return value_text(call->args[0].first);
    Value any = value_text((Bytes){"\0\0\0\0", NANOS_WIDTH});
    any.last = (Bytes){"\x00\x0F\x42\x3F", NANOS_WIDTH};
    return any;
}

static gboolean prepare_nanos(Expr *call, GError **error)
{
    return call->args[0]->kind == EXPR_FIELD || user_fail(error, "nanos() takes a time field");
}

static Shape shape_of_nanos(const Expr *call G_GNUC_UNUSED)
{
    return shape_new(NANOS_WIDTH, NANOS_WIDTH, NULL);
}

static Bytes in_base100(const Call *call, gint64 number)
{
    g_autoptr(GString) digits = g_string_new(NULL);
    g_autoptr(GString) bytes = g_string_new(NULL);
    integer_append(digits, number);
    phoenix_decimal_encode(digits->str, NULL, bytes);
    return bytes_copy(call->arena, bytes_of_string(bytes));
}

/* The bytes sort as the numbers do. The two bounds may differ in length, which a scan allows. */
static Value base100(const Call *call)
{
    Value bytes = value_text(in_base100(call, call->args[0].low));
    bytes.last = in_base100(call, call->args[0].high);
    return bytes;
}

static Shape shape_of_base100(const Expr *call G_GNUC_UNUSED)
{
    /* An exponent, ten pairs of digits, and the end mark of a negative number. */
    Shape shape = shape_new(1, 12, NULL);
    shape_forbid(&shape, (Bytes){"\x00\xFF", 2});
    return shape;
}

/* The evaluator knows which fields are NULL, and does the rest. */
static Value optional(const Call *call)
{
    return call->args[0];
}

static Shape shape_of_optional(const Expr *call)
{
    Shape shape = call->args[0]->shape;
    shape.min_length = 0;
    return shape;
}

Bytes sorting_invert(GStringChunk *arena, Bytes bytes)
{
    char *copy =
        g_string_chunk_insert_len(arena, bytes.length ? bytes.data : "", (gssize)bytes.length);
    for (gsize i = 0; i < bytes.length; i++)
        copy[i] = (char)~copy[i];
    return (Bytes){copy, bytes.length};
}

static Value invert(const Call *call)
{
    const Value *text = &call->args[0];
    if (!text->bounded)
        return value_unknown(VALUE_TEXT);
    Value inverted = value_text(sorting_invert(call->arena, text->last));
    inverted.last = sorting_invert(call->arena, text->first);
    return inverted;
}

static Shape shape_of_invert(const Expr *call)
{
    const Shape *plain = &call->args[0]->shape;
    Shape shape = shape_new(plain->min_length, plain->max_length, "");
    for (int byte = 0; byte <= 0xFF; byte++)
        if (shape_allows(plain, (char)byte))
            shape_allow(&shape, (Bytes){(const char[]){(char)~byte}, 1});
    return shape;
}

/* A range never includes NULL. */
static gboolean is_present(const Value *value)
{
    return value->compared || (value->bounded && value->first.length);
}

static Value end_before(const Value *later, guint count)
{
    gboolean all_null = TRUE;
    for (guint i = 0; i < count; i++) {
        if (is_present(&later[i]))
            return value_text(ZERO_BYTE);
        all_null &= value_is_exact(&later[i]);
    }
    return all_null ? value_text(bytes_of("")) : value_unknown(VALUE_TEXT);
}

static Value ascending_end(const Call *call)
{
    return end_before(call->args, call->expr->arg_count);
}

static Value descending_end(const Call *call)
{
    if (is_present(call->args))
        return value_text(bytes_of("\xFF"));
    return value_is_exact(call->args) ? end_before(call->args + 1, call->expr->arg_count - 1)
                                      : value_unknown(VALUE_TEXT);
}

static Shape shape_of_end(const Expr *call)
{
    Shape shape = shape_new(0, 1, expr_calls(call, "desc_end") ? "\xFF" : "");
    shape_allow(&shape, ZERO_BYTE);
    return shape;
}

const Function SORTING_FUNCTIONS[] = {
    {FUNCTION_TO_TEXT("sortable", "nN", 2, function_shape_of_width), .apply = sortable,
     .bound = bound_sortable, .prepare = function_prepare_binary,
     .reversible = function_has_one_input},
    {FUNCTION_TO_TEXT("nanos", "n", 1, shape_of_nanos), .apply = nanos, .bound = nanos,
     .prepare = prepare_nanos, .reversible = function_has_one_input},
    {FUNCTION_TO_TEXT("base100", "n", 1, shape_of_base100), .apply = base100, .bound = base100,
     .reversible = function_has_one_input},
    {FUNCTION_TO_TEXT("optional", "s", 1, shape_of_optional), .is_optional = TRUE,
     .apply = optional, .bound = optional, .reversible = function_has_one_input},
    {FUNCTION_TO_TEXT("invert", "s", 1, shape_of_invert), .apply = invert, .bound = invert,
     .reversible = function_has_one_input},
    {FUNCTION_TO_TEXT("asc_end", "s", 1, shape_of_end), .repeats = TRUE, .is_separator = TRUE,
     .apply = ascending_end, .bound = ascending_end},
    {FUNCTION_TO_TEXT("desc_end", "s", 1, shape_of_end), .repeats = TRUE, .is_separator = TRUE,
     .apply = descending_end, .bound = descending_end},
    {0},
};
