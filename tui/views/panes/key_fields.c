#include "tui/views/panes/key_fields.h"

#include "keys/detect/fit.h"
#include "keys/language/decode.h"

char *key_fields_text(const Scheme *schemes, Bytes key)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    const Scheme *scheme = fit_scheme_for_key(schemes, key, arena);
    Decoded decoded;
    if (!decode_key(scheme, key, arena, &decoded) || !decoded.record.known)
        return NULL;
    GString *text = g_string_new(NULL);
    for (int i = 0; i < scheme->field_count; i++) {
        const Value *value = record_get(&decoded.record, i);
        if (!value)
            continue;
        g_string_append_printf(text, "%s%s ", text->len ? ", " : "", scheme->fields[i].name);
        scheme_append_value(scheme, i, value, text);
    }
    if (decoded.check == SALT_WRONG)
        g_string_append(text, "; the salt is wrong");
    return g_string_free(text, FALSE);
}
