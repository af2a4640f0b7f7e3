#include "keys/language/functions/varints.h"

#include "keys/language/expr/function.h"
#include "keys/values/protobuf.h"

/* zigzag() writes 0, -1, 1, -2 as 0, 1, 2, 3. */
static guint64 stored_bits(const Expr *call, gint64 number)
{
    return expr_calls(call, "zigzag") ? (guint64)number << 1 ^ (guint64)(number >> 63)
                                      : (guint64)number;
}

static gsize stored_length(const Expr *call, gint64 number)
{
    char store[VARINT_MAX_LENGTH];
    return varint_write(stored_bits(call, number), store).length;
}

static Value write_number(const Call *call)
{
    char store[VARINT_MAX_LENGTH];
    guint64 bits = stored_bits(call->expr, call->args[0].low);
    return value_text(bytes_copy(call->arena, varint_write(bits, store)));
}

gsize varints_length(Bytes text)
{
    gsize length = 0;
    while (length < MIN(text.length, VARINT_MAX_LENGTH) && (guint8)text.data[length] >= 0x80)
        length++;
    return length + 1;
}

gboolean varints_read(const Expr *call, Bytes text, gint64 *number)
{
    Bytes rest = text;
    guint64 bits = 0;
    if (!varint_take(&rest, &bits) || rest.length)
        return FALSE;
    *number = (gint64)(expr_calls(call, "zigzag") ? bits >> 1 ^ -(bits & 1) : bits);
    return stored_length(call, *number) == text.length;
}

/* The further a number is from zero, the more bytes it takes. */
static Shape shape_of_varint(const Expr *call)
{
    const Value *range = &call->args[0]->domain;
    return shape_new(stored_length(call, CLAMP(0, range->low, range->high)),
                     MAX(stored_length(call, range->low), stored_length(call, range->high)), NULL);
}

const Function VARINT_FUNCTIONS[] = {
    {FUNCTION_TO_TEXT("varint", "n", 1, shape_of_varint), .is_varint = TRUE, .apply = write_number,
     .reversible = function_has_one_input},
    {FUNCTION_TO_TEXT("zigzag", "n", 1, shape_of_varint), .is_varint = TRUE, .apply = write_number,
     .reversible = function_has_one_input},
    {0},
};
