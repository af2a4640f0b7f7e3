#include "keys/values/typed.h"

#include "base/escape.h"
#include "keys/values/integers.h"
#include "keys/values/text.h"

Typed typed_read(const Cell *cell, CellType type, gboolean is_guess, GTimeZone *zone,
                 GString *store)
{
    Typed bytes = {TYPED_BINARY, cell->value, FALSE};
    if (cell_type_is_plain(type))
        return (Typed){TYPED_BYTES, cell->value, FALSE};
    if (!cell->value.length)
        return (Typed){.kind = TYPED_NULL};
    int evidence = EVIDENCE_NONE;
    if (!type.compression && (is_guess || type.base->hides_digits))
        evidence = base_type_recognize(type.base, cell);
    if (is_guess && evidence == EVIDENCE_AGAINST)
        return bytes;
    TypedKind kind = cell_type_decode(type, cell->value, zone, g_string_truncate(store, 0));
    if (kind == TYPED_MISFIT)
        return is_guess ? bytes : (Typed){TYPED_MISFIT, cell->value, FALSE};
    Bytes text = bytes_of_string(store);
    /* That is how `number` shows more than 8 bytes. */
    gboolean in_hex = type.base->decode == number_decode && bytes_has_prefix(text, bytes_of("0x"));
    return (Typed){kind, text, in_hex || (type.base->hides_digits && evidence <= EVIDENCE_NONE)};
}

gboolean typed_is_utf8(const Typed *typed)
{
    return (typed->kind == TYPED_BYTES && text_is_utf8(typed->text)) ||
           (typed->kind == TYPED_UNTYPED && text_is_readable(typed->text));
}

void typed_append_text(GString *out, const Typed *typed)
{
    if (typed->kind <= TYPED_MISFIT)
        escape_append(out, typed->text, ESCAPE_VALUE);
    else
        bytes_append(out, typed->text);
}

void json_append_typed(GString *out, const Typed *typed)
{
    if (typed->kind >= TYPED_MISFIT || typed_is_utf8(typed)) {
        json_append_decoded(out, typed->kind, typed->text);
        return;
    }
    g_autoptr(GString) text = g_string_sized_new(typed->text.length);
    typed_append_text(text, typed);
    json_append_decoded(out, typed->kind, bytes_of_string(text));
}
