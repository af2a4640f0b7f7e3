#include "keys/language/functions/ids.h"

#include <string.h>

#include "base/error.h"
#include "base/escape.h"
#include "keys/language/expr/function.h"

enum {
    UUID_BYTES = 16,
};

Bytes ids_to_hex(GStringChunk *arena, Bytes bytes, gboolean as_uuid)
{
    g_autoptr(GString) text = g_string_sized_new(64);
    hex_append(text, bytes);
    for (gsize at = 8; as_uuid && at <= 23 && at < text->len; at += 5)
        g_string_insert_c(text, (gssize)at, '-');
    return bytes_copy(arena, bytes_of_string(text));
}

/* Dashes may stand between any two pairs of digits. */
static gboolean read_uuid(Bytes text, GString *bytes)
{
    for (gsize i = 0; i < text.length; i += text.data[i] == '-' ? 1 : 2)
        if (text.data[i] != '-' && !hex_read(bytes_head(bytes_skip(text, i), 2), bytes))
            return FALSE;
    return bytes->len == UUID_BYTES && text.length == 36;
}

static Value refuse(const Call *call, const char *needed)
{
    g_autofree char *shown = escape(call_text(call), ESCAPE_VALUE);
    return function_fail(call, "%s() needs %s, not \"%s\"", call->expr->function->name, needed,
                         shown);
}

static Value from_hex(const Call *call)
{
    g_autoptr(GString) bytes = g_string_sized_new(32);
    if (!hex_read(call_text(call), bytes))
        return refuse(call, "pairs of hex digits");
    return value_text(bytes_copy(call->arena, bytes_of_string(bytes)));
}

static Shape shape_of_unhex(const Expr *call)
{
    const Shape *text = &call->args[0]->shape;
    return shape_new(text->min_length / 2, text->max_length / 2, NULL);
}

static Value from_uuid(const Call *call)
{
    g_autoptr(GString) bytes = g_string_sized_new(32);
    if (!read_uuid(call_text(call), bytes))
        return refuse(call, "a UUID, as 8-4-4-4-12 hex digits");
    return value_text(bytes_copy(call->arena, bytes_of_string(bytes)));
}

static Shape shape_of_uuid_bytes(const Expr *call G_GNUC_UNUSED)
{
    return shape_new(UUID_BYTES, UUID_BYTES, NULL);
}

Bytes ids_reverse_domain(GStringChunk *arena, Bytes name)
{
    g_autoptr(GString) text = g_string_sized_new(64);
    for (const char *dot; name.length && (dot = memrchr(name.data, '.', name.length));) {
        gsize before = (gsize)(dot - name.data);
        bytes_append(text, bytes_skip(name, before + 1));
        g_string_append_c(text, '.');
        name = bytes_head(name, before);
    }
    bytes_append(text, name);
    return bytes_copy(arena, bytes_of_string(text));
}

static Value reverse_domain(const Call *call)
{
    return value_text(ids_reverse_domain(call->arena, call_text(call)));
}

static Shape shape_of_input(const Expr *call)
{
    return call->args[0]->shape;
}

static Value upper_case(const Call *call)
{
    g_autoptr(GString) text = g_string_sized_new(64);
    bytes_append(text, call_text(call));
    return value_text(bytes_copy(call->arena, bytes_of_string(g_string_ascii_up(text))));
}

static Shape shape_of_upper(const Expr *call)
{
    Shape shape = shape_of_input(call);
    for (const char *letter = G_CSET_a_2_z; *letter; letter++)
        if (shape_allows(&shape, *letter))
            shape_allow(&shape, (Bytes){(const char[]){g_ascii_toupper(*letter)}, 1});
    return shape;
}

gint64 ids_remainder(Bytes bytes, gint64 divisor)
{
    gint64 rest = 0;
    for (gsize i = 0; i < bytes.length; i++)
        rest = (rest * 256 + (guint8)bytes.data[i]) % divisor;
    return rest;
}

static Value big_modulo(const Call *call)
{
    return value_number(ids_remainder(call_text(call), call->args[1].low));
}

static Value bound_big_modulo(const Call *call)
{
    return value_range(0, call->args[1].low - 1);
}

static gboolean prepare_big_modulo(Expr *call, GError **error)
{
    gint64 divisor = call->args[1]->domain.low;
    return (divisor > 0 && divisor <= G_MAXINT32) ||
           user_fail(error, "bigmod() divides by a number from 1 to %d", G_MAXINT32);
}

const Function ID_FUNCTIONS[] = {
    {FUNCTION_TO_TEXT("unhex", "s", 1, shape_of_unhex), .apply = from_hex,
     .reversible = function_has_one_input},
    {FUNCTION_TO_TEXT("uuidbytes", "s", 1, shape_of_uuid_bytes), .apply = from_uuid,
     .reversible = function_has_one_input},
    {FUNCTION_TO_TEXT("revdomain", "s", 1, shape_of_input), .apply = reverse_domain,
     .reversible = function_has_one_input},
    {FUNCTION_TO_TEXT("upper", "s", 1, shape_of_upper), .apply = upper_case},

    {FUNCTION_TO_NUMBER("bigmod", "sN", 2), .apply = big_modulo, .bound = bound_big_modulo,
     .prepare = prepare_big_modulo},
    {0},
};
