/* Masks values, in which a type or JSON may have changed how a phone looks. */
#include <string.h>

#include "keys/calls/mask.h"

void mask_string(GString *text)
{
    for (gsize i = 0; i < text->len; i += strlen(text->str + i) + 1)
        mask_text(text->str + i);
}

void mask_json(GString *json, gsize start)
{
    g_autofree char *original = g_strdup(json->str + start);
    g_autoptr(GString) token = g_string_sized_new(64);
    g_string_truncate(json, start);
    for (Bytes rest = bytes_of(original); rest.length;) {
        if (json_take_string(&rest, token)) {
            mask_string(token);
            json_append_string(json, bytes_of_string(token));
            continue;
        }
        gboolean is_number = *rest.data == '-' || g_ascii_isdigit(*rest.data);
        gsize length = is_number ? strspn(rest.data, G_CSET_DIGITS "+-.eE")
                                 : 1 + strcspn(rest.data + 1, G_CSET_DIGITS "-\"");
        bytes_append(g_string_truncate(token, 0), bytes_head(rest, length));
        if (is_number && mask_text(token->str))
            json_append_string(json, bytes_of_string(token));
        else
            bytes_append(json, bytes_of_string(token));
        rest = bytes_skip(rest, length);
    }
}

void mask_append_text(GString *out, const Typed *typed)
{
    gsize start = out->len;
    typed_append_text(out, typed);
    if (typed->kind == TYPED_JSON)
        mask_json(out, start);
    else if (typed->hides_digits)
        memset(out->str + start, '*', out->len - start);
    else
        mask_text(out->str + start);
}

void mask_append_json(GString *out, const Typed *typed)
{
    if (typed->kind == TYPED_NUMBER || typed->kind == TYPED_JSON) {
        gsize start = out->len;
        json_append_typed(out, typed);
        mask_json(out, start);
        return;
    }
    /* The mask works on escaped text, so the escapes are undone after it. */
    g_autoptr(GString) text = g_string_sized_new(typed->text.length);
    mask_append_text(text, typed);
    json_append_decoded(out, typed_is_utf8(typed) ? TYPED_STRING : typed->kind,
                        bytes_of_string(text));
}
