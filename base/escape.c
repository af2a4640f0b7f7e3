#include "base/escape.h"

#include <string.h>

#include "base/error.h"

gboolean escape_is_plain(char byte)
{
    return byte >= ' ' && byte <= '~' && byte != '\\';
}

/* The length of the printable non-ASCII character that `bytes` begins with, or 0. */
static gsize printable_length(Bytes bytes)
{
    /* Most bytes of binary data cannot begin one, and are not worth a call. */
    if (bytes.length < 2 ||
        ((guint8)bytes.data[0] < 0xC2) | (((guint8)bytes.data[1] & 0xC0) != 0x80))
        return 0;
    gunichar c = g_utf8_get_char_validated(bytes.data, (gssize)bytes.length);
    if (!g_unichar_validate(c) || !g_unichar_isprint(c))
        return 0;
    GUnicodeType type = g_unichar_type(c);
    if (type == G_UNICODE_LINE_SEPARATOR || type == G_UNICODE_PARAGRAPH_SEPARATOR)
        return 0;
    return (gsize)g_unichar_to_utf8(c, NULL);
}

void escape_append_byte(GString *out, char byte)
{
    static const char digits[] = "0123456789ABCDEF";
    const char text[] = {'\\', 'x', digits[(guint8)byte >> 4], digits[(guint8)byte & 15]};
    bytes_append(out, (Bytes){text, sizeof text});
}

void escape_append(GString *out, Bytes bytes, EscapeStyle style)
{
    while (bytes.length) {
        gsize kept = 0;
        while (kept < bytes.length && escape_is_plain(bytes.data[kept]))
            kept++;
        if (!kept && style != ESCAPE_KEY)
            kept = printable_length(bytes);
        if (!kept && style == ESCAPE_MESSAGE)
            kept = bytes.data[0] == '\\' || bytes.data[0] == '\n';
        if (kept)
            bytes_append(out, bytes_head(bytes, kept));
        else
            escape_append_byte(out, bytes.data[0]);
        bytes = bytes_skip(bytes, MAX(kept, 1));
    }
}

void escape_append_word(GString *out, Bytes bytes, const char *marks)
{
    for (gsize i = 0; i < bytes.length; i++) {
        char byte = bytes.data[i];
        if (escape_is_plain(byte) && byte != ' ' && !strchr(marks, byte))
            g_string_append_c(out, byte);
        else
            escape_append_byte(out, byte);
    }
}

void escape_append_marks(GString *out, const char *text, const char *marks)
{
    for (; *text; text++) {
        if (strchr(marks, *text))
            escape_append_byte(out, *text);
        else
            g_string_append_c(out, *text);
    }
}

char *escape(Bytes bytes, EscapeStyle style)
{
    GString *out = g_string_sized_new(bytes.length);
    escape_append(out, bytes, style);
    return g_string_free(out, FALSE);
}

const char *escape_key_view(Bytes key, GString *scratch)
{
    for (gsize i = 0; i < key.length; i++)
        if (!escape_is_plain(key.data[i])) {
            escape_append(scratch, key, ESCAPE_KEY);
            return scratch->str;
        }
    return key.length ? key.data : "";
}

gboolean escape_read_byte(const char *text, char *byte)
{
    if (!g_str_has_prefix(text, "\\x") || !g_ascii_isxdigit(text[2]) || !g_ascii_isxdigit(text[3]))
        return FALSE;
    *byte = (char)(g_ascii_xdigit_value(text[2]) * 16 + g_ascii_xdigit_value(text[3]));
    return TRUE;
}

gboolean escape_parse(GStringChunk *arena, const char *text, Bytes *bytes, GError **error)
{
    g_autoptr(GString) out = g_string_new(NULL);
    for (const char *at = text; *at; at += *at == '\\' ? 4 : 1) {
        char byte = *at;
        if (byte == '\\' && !escape_read_byte(at, &byte))
            return user_fail(error,
                             "in '%s', each backslash must begin a byte such as \\x00; write \\x5C "
                             "for a backslash",
                             text);
        g_string_append_c(out, byte);
    }
    *bytes = bytes_copy(arena, bytes_of_string(out));
    return TRUE;
}

int escape_width(const char *text)
{
    int width = 0;
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (c < 0x80)
            width++;
        else if (!g_unichar_iszerowidth(c))
            width += g_unichar_iswide(c) ? 2 : 1;
    }
    return width;
}
