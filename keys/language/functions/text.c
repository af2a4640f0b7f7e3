#include "keys/language/functions/text.h"

#include <string.h>

#include "base/error.h"
#include "keys/language/expr/function.h"

static Value too_long(const Call *call)
{
    return function_fail(call, "%s() gives more than %d bytes", call->expr->function->name,
                         KEY_MAX_LENGTH);
}

static Value keep(const Call *call, const GString *text)
{
    if (text->len > KEY_MAX_LENGTH)
        return too_long(call);
    return value_text(bytes_copy(call->arena, bytes_of_string(text)));
}

static Value count_bytes(const Call *call)
{
    return value_number((gint64)call_text(call).length);
}

static Shape shape_of_cat(const Expr *call)
{
    Shape shape = {0};
    for (guint i = 0; i < call->arg_count; i++) {
        const Shape *part = &call->args[i]->shape;
        shape.min_length = MIN(shape.min_length + part->min_length, SHAPE_MAX_LENGTH);
        shape.max_length = MIN(shape.max_length + part->max_length, SHAPE_MAX_LENGTH);
        shape_allow_all_of(&shape, &call->args[i]->shape);
    }
    return shape;
}

static Value join(const Call *call)
{
    char text[KEY_MAX_LENGTH];
    gsize length = 0;
    for (const Value *part = call->args; part < call->args + call->expr->arg_count; part++) {
        if (part->first.length > sizeof text - length)
            return too_long(call);
        if (part->first.length)
            memcpy(text + length, part->first.data, part->first.length);
        length += part->first.length;
    }
    return value_text(bytes_copy(call->arena, (Bytes){text, length}));
}

static gboolean joins_an_input(const Expr *call)
{
    for (guint i = 0; i < call->arg_count; i++)
        if (call->args[i]->reversible)
            return TRUE;
    return FALSE;
}

static Value reverse(const Call *call)
{
    return value_text(bytes_reverse(call->arena, call_text(call)));
}

static Value hex(const Call *call)
{
    g_autoptr(GString) text = g_string_sized_new(64);
    hex_append(text, call_text(call));
    return keep(call, text);
}

static Shape shape_of_hex(const Expr *call)
{
    const Shape *input = &call->args[0]->shape;
    return shape_new(2 * input->min_length, 2 * input->max_length, "0123456789abcdef");
}

static gsize position(gint64 index, gsize length)
{
    return (gsize)CLAMP(index < 0 ? index + (gint64)length : index, 0, (gint64)length);
}

static Value slice(const Call *call)
{
    Bytes text = call_text(call);
    gsize to = call->expr->arg_count > 2 ? position(call->args[2].low, text.length) : text.length;
    return value_text(bytes_skip(bytes_head(text, to), position(call->args[1].low, text.length)));
}

static Value bound_slice(const Call *call)
{
    const Value *text = &call->args[0];
    for (guint i = 1; i < call->expr->arg_count; i++)
        if (!text->bounded || !value_is_exact(&call->args[i]))
            return value_unknown(VALUE_TEXT);
    /* The slice keeps order only if what it drops from the front never changes. */
    gsize from = position(call->args[1].low, text->first.length);
    return bytes_has_prefix(text->last, bytes_head(text->first, from)) ? function_at_both_ends(call)
                                                                       : value_unknown(VALUE_TEXT);
}

Shape text_shape_of_sub(const Expr *call)
{
    Shape shape = call->args[0]->shape;
    const Expr *from = call->args[1];
    const Expr *to = call->arg_count > 2 ? call->args[2] : NULL;
    gint64 start = CLAMP(from->domain.low, -SHAPE_MAX_LENGTH, SHAPE_MAX_LENGTH);
    gint64 end = to ? CLAMP(to->domain.low, -SHAPE_MAX_LENGTH, SHAPE_MAX_LENGTH) : 0;
    /* If both ends count from the same side, the length is fixed, unless the text is too short. */
    gboolean from_front = start >= 0 && to && end >= 0;
    gboolean from_back = start < 0 && (!to || end < 0);
    if (!expr_is_constant(from) || (to && !expr_is_constant(to)) || !(from_front || from_back)) {
        shape.min_length = 0;
        return shape;
    }
    gint64 skipped = from_front ? start : -end;
    gint64 longest = MAX(end - start, 0);
    shape.min_length = (gsize)CLAMP((gint64)shape.min_length - skipped, 0, longest);
    shape.max_length = (gsize)CLAMP((gint64)shape.max_length - skipped, 0, longest);
    return shape;
}

static Value pad_right(const Call *call)
{
    g_autoptr(GString) text = g_string_sized_new(64);
    bytes_append(text, call_text(call));
    while (text->len < expr_width(call->expr))
        bytes_append(text, call->args[2].first);
    return keep(call, text);
}

static Shape shape_of_rpad(const Expr *call)
{
    Shape shape = call->args[0]->shape;
    shape.min_length = MAX(shape.min_length, expr_width(call));
    shape.max_length = MAX(shape.max_length, expr_width(call));
    shape_allow_all_of(&shape, &call->args[2]->shape);
    return shape;
}

static gboolean prepare_pad_right(Expr *call, GError **error)
{
    if (call->args[2]->domain.first.length != 1)
        return user_fail(error, "rpad() pads with exactly one byte");
    return function_check_width(call, 0, KEY_MAX_LENGTH, error);
}

static Value replace(const Call *call)
{
    Value result = call->args[0];
    for (guint pair = 1; pair + 1 < call->expr->arg_count && result.bounded; pair += 2) {
        g_autoptr(GString) text = g_string_sized_new(64);
        Bytes old = call->args[pair].first;
        for (Bytes rest = result.first; rest.length && text->len <= KEY_MAX_LENGTH;) {
            gboolean found = old.length && bytes_has_prefix(rest, old);
            bytes_append(text, found ? call->args[pair + 1].first : bytes_head(rest, 1));
            rest = bytes_skip(rest, found ? old.length : 1);
        }
        result = keep(call, text);
    }
    return result;
}

static Shape shape_of_replace(const Expr *call)
{
    Shape shape = shape_of_cat(call);
    shape.min_length = 0;
    shape.max_length = SHAPE_MAX_LENGTH;
    return shape;
}

static gboolean prepare_replace(Expr *call, GError **error)
{
    return call->arg_count % 2 == 1 ||
           user_fail(error, "replace() takes the text and then pairs: old, new");
}

const Function TEXT_FUNCTIONS[] = {
    {FUNCTION_TO_NUMBER("len", "s", 1), .apply = count_bytes},
    {FUNCTION_TO_TEXT("cat", "s", 1, shape_of_cat), .repeats = TRUE, .apply = join,
     .bound = function_at_both_ends, .reversible = joins_an_input},
    {FUNCTION_TO_TEXT("rev", "s", 1, shape_of_cat), .apply = reverse,
     .reversible = function_has_one_input},
    {FUNCTION_TO_TEXT("hex", "s", 1, shape_of_hex), .apply = hex, .bound = function_at_both_ends,
     .reversible = function_has_one_input},
    {FUNCTION_TO_TEXT("sub", "snn", 2, text_shape_of_sub), .apply = slice, .bound = bound_slice},
    {FUNCTION_TO_TEXT("rpad", "sNS", 3, shape_of_rpad), .apply = pad_right,
     .bound = function_at_both_ends, .prepare = prepare_pad_right,
     .reversible = function_has_one_input},
    {FUNCTION_TO_TEXT("replace", "s", 3, shape_of_replace), .repeats = TRUE, .apply = replace,
     .prepare = prepare_replace},
    {0},
};
