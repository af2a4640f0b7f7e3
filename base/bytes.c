#include "base/bytes.h"

#include <string.h>

Bytes bytes_of(const char *text)
{
    return (Bytes){text, text ? strlen(text) : 0};
}

Bytes bytes_of_string(const GString *string)
{
    return (Bytes){string->str, string->len};
}

Bytes bytes_head(Bytes bytes, gsize count)
{
    return (Bytes){bytes.data, MIN(count, bytes.length)};
}

Bytes bytes_skip(Bytes bytes, gsize count)
{
    return count < bytes.length ? (Bytes){bytes.data + count, bytes.length - count} : BYTES_NONE;
}

Bytes bytes_trim_end(Bytes bytes, char byte)
{
    while (bytes.length && bytes.data[bytes.length - 1] == byte)
        bytes.length--;
    return bytes;
}

int bytes_compare(Bytes a, Bytes b)
{
    int order = a.length && b.length ? memcmp(a.data, b.data, MIN(a.length, b.length)) : 0;
    return order ? order : (a.length > b.length) - (a.length < b.length);
}

int bytes_compare_at(gconstpointer a, gconstpointer b)
{
    return bytes_compare(*(const Bytes *)a, *(const Bytes *)b);
}

guint bytes_hash_at(gconstpointer data)
{
    const Bytes *bytes = data;
    guint hash = 0;
    for (gsize i = 0; i < bytes->length; i++)
        hash = hash * 257 + (guint8)bytes->data[i];
    return hash;
}

gboolean bytes_equal_at(gconstpointer a, gconstpointer b)
{
    return bytes_equal(*(const Bytes *)a, *(const Bytes *)b);
}

int text_compare_at(gconstpointer a, gconstpointer b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

gboolean bytes_equal(Bytes a, Bytes b)
{
    return a.length == b.length && (a.data == b.data || bytes_compare(a, b) == 0);
}

gboolean bytes_has_prefix(Bytes bytes, Bytes prefix)
{
    return bytes_equal(bytes_head(bytes, prefix.length), prefix);
}

gsize bytes_common_length(Bytes a, Bytes b)
{
    gsize length = 0;
    while (length < MIN(a.length, b.length) && a.data[length] == b.data[length])
        length++;
    return length;
}

gboolean bytes_before_stop(Bytes key, Bytes stop)
{
    return stop.length == 0 || bytes_compare(key, stop) < 0;
}

/* An export spends much of its time here. Before 2.76, GLib has no fast path for an append. */
void bytes_append(GString *out, Bytes bytes)
{
    if (!bytes.length || bytes.length >= out->allocated_len - out->len) {
        g_string_append_len(out, bytes.data, (gssize)bytes.length);
        return;
    }
    memcpy(out->str + out->len, bytes.data, bytes.length);
    out->len += bytes.length;
    out->str[out->len] = '\0';
}

void hex_append(GString *out, Bytes bytes)
{
    static const char digits[] = "0123456789abcdef";
    for (gsize i = 0; i < bytes.length; i++) {
        g_string_append_c(out, digits[(guint8)bytes.data[i] >> 4]);
        g_string_append_c(out, digits[(guint8)bytes.data[i] & 15]);
    }
}

gboolean hex_read(Bytes text, GString *out)
{
    for (gsize i = 0; i + 1 < text.length; i += 2) {
        int high = g_ascii_xdigit_value(text.data[i]);
        int low = g_ascii_xdigit_value(text.data[i + 1]);
        if (high < 0 || low < 0)
            return FALSE;
        g_string_append_c(out, (char)(high * 16 + low));
    }
    return text.length % 2 == 0;
}

char *bytes_to_text(Bytes bytes)
{
    return g_strndup(bytes.length ? bytes.data : "", bytes.length);
}

char *text_replace(const char *text, const char *old, const char *with)
{
    GString *replaced = g_string_new(text);
    g_string_replace(replaced, old, with, 0);
    return g_string_free(replaced, FALSE);
}

static char *writable_copy(GStringChunk *arena, Bytes bytes)
{
    return g_string_chunk_insert_len(arena, bytes.length ? bytes.data : "", (gssize)bytes.length);
}

Bytes bytes_skip_bom(Bytes text)
{
    Bytes mark = bytes_of("\xEF\xBB\xBF");
    return bytes_has_prefix(text, mark)
               ? (Bytes){text.data + mark.length, text.length - mark.length}
               : text;
}

GStrv bytes_split_lines(Bytes text)
{
    g_autoptr(GString) copy = g_string_new(NULL);
    bytes_append(copy, bytes_skip_bom(text));
    return g_regex_split_simple("\\r\\n?|\\n", copy->str, G_REGEX_RAW, 0);
}

Bytes bytes_copy(GStringChunk *arena, Bytes bytes)
{
    return (Bytes){writable_copy(arena, bytes), bytes.length};
}

Bytes bytes_join(GStringChunk *arena, Bytes a, Bytes b)
{
    g_autoptr(GString) joined = g_string_sized_new(a.length + b.length);
    bytes_append(joined, a);
    bytes_append(joined, b);
    return bytes_copy(arena, bytes_of_string(joined));
}

Bytes bytes_reverse(GStringChunk *arena, Bytes bytes)
{
    char *reversed = writable_copy(arena, bytes);
    for (gsize i = 0; i < bytes.length; i++)
        reversed[i] = bytes.data[bytes.length - 1 - i];
    return (Bytes){reversed, bytes.length};
}

Bytes bytes_of_number(GStringChunk *arena, guint64 number, gsize width)
{
    guint64 big_endian = GUINT64_TO_BE(number);
    return bytes_copy(arena, (Bytes){(const char *)&big_endian + sizeof number - width, width});
}

Bytes bytes_successor(GStringChunk *arena, Bytes prefix)
{
    prefix = bytes_trim_end(prefix, '\xFF');
    char *next = writable_copy(arena, prefix);
    if (prefix.length)
        next[prefix.length - 1] = (char)((guint8)next[prefix.length - 1] + 1);
    return (Bytes){next, prefix.length};
}

Bytes bytes_next_key(GStringChunk *arena, Bytes key)
{
    return key.length < KEY_MAX_LENGTH ? bytes_join(arena, key, (Bytes){"", 1})
                                       : bytes_successor(arena, key);
}

gsize bytes_leading_digits(Bytes text)
{
    gsize length = 0;
    while (length < text.length && g_ascii_isdigit(text.data[length]))
        length++;
    return length;
}

gboolean bytes_are_digits(Bytes text)
{
    return text.length && bytes_leading_digits(text) == text.length;
}

gboolean bytes_to_number(Bytes text, gint64 *number)
{
    char copy[96];
    if (text.length == 0 || text.length >= sizeof copy || memchr(text.data, 0, text.length))
        return FALSE;
    memcpy(copy, text.data, text.length);
    copy[text.length] = '\0';
    return g_ascii_string_to_signed(copy, 10, G_MININT64, G_MAXINT64, number, NULL);
}

gint64 bytes_big_endian(Bytes bytes, gboolean is_signed)
{
    guint64 number = is_signed && bytes.length && (guint8)bytes.data[0] >= 0x80 ? G_MAXUINT64 : 0;
    for (gsize i = 0; i < bytes.length; i++)
        number = number << 8 | (guint8)bytes.data[i];
    return (gint64)number;
}
