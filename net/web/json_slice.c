#include "net/web/json_slice.h"

#include <string.h>

/* Takes the string or object that `*text` begins with. If it has no end, this takes all the text
 * and returns BYTES_NONE. */
static Bytes take(Bytes *text)
{
    gsize depth = 0;
    gboolean quoted = FALSE;
    for (gsize i = 0; i < text->length; i++) {
        char c = text->data[i];
        if (c == '"')
            quoted = !quoted;
        else if (quoted)
            i += c == '\\';
        else
            depth += (gsize)((c == '{') - (c == '}'));
        if (!quoted && !depth) {
            Bytes part = bytes_head(*text, i + 1);
            *text = bytes_skip(*text, i + 1);
            return part;
        }
    }
    return *text = BYTES_NONE;
}

/* The same for the next one that begins with `opener`. */
static Bytes take_next(Bytes *text, char opener)
{
    const char *start = text->length ? memchr(text->data, opener, text->length) : NULL;
    *text = start ? bytes_skip(*text, (gsize)(start - text->data)) : BYTES_NONE;
    return take(text);
}

static Bytes unquoted(Bytes string)
{
    return (Bytes){string.data + 1, string.length - 2};
}

GArray *json_slice_objects(Bytes text, const char *name, GString *rest)
{
    GArray *objects = g_array_new(FALSE, FALSE, sizeof(Bytes));
    Bytes uncopied = text;
    for (Bytes key; (key = take_next(&text, '"')).length;) {
        if (!bytes_equal(unquoted(key), bytes_of(name)))
            continue;
        while (text.length && (*text.data == ':' || g_ascii_isspace(*text.data)))
            text = bytes_skip(text, 1);
        Bytes object = bytes_has_prefix(text, bytes_of("{")) ? take(&text) : BYTES_NONE;
        if (!object.length)
            continue;
        bytes_append(rest, bytes_head(uncopied, (gsize)(object.data - uncopied.data)));
        g_string_append_printf(rest, "%u", objects->len);
        g_array_append_val(objects, object);
        uncopied = text;
    }
    bytes_append(rest, uncopied);
    return objects;
}

gboolean json_slice_next_member(Bytes *object, Bytes *key, Bytes *value)
{
    Bytes string = take_next(object, '"');
    *value = take_next(object, '{');
    *key = value->length ? unquoted(string) : BYTES_NONE;
    return value->length > 0;
}
