#include "keys/values/text.h"

#include <string.h>

#include "base/escape.h"

TypedKind text_decode(Bytes bytes, const CodecOptions *options G_GNUC_UNUSED, GString *out)
{
    escape_append(out, bytes, ESCAPE_VALUE);
    return TYPED_STRING;
}

TypedKind escaped_decode(Bytes bytes, const CodecOptions *options G_GNUC_UNUSED, GString *out)
{
    escape_append(out, bytes, ESCAPE_VALUE);
    return TYPED_TEXT;
}

gboolean text_encode(const char *text, const CodecOptions *options G_GNUC_UNUSED, GString *out)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(64);
    Bytes bytes;
    if (!escape_parse(arena, text, &bytes, NULL))
        return FALSE;
    bytes_append(out, bytes);
    return TRUE;
}

TypedKind hex_decode(Bytes bytes, const CodecOptions *options G_GNUC_UNUSED, GString *out)
{
    hex_append(out, bytes);
    return TYPED_TEXT;
}

gboolean hex_encode(const char *text, const CodecOptions *options G_GNUC_UNUSED, GString *out)
{
    return hex_read(bytes_of(text), out);
}

TypedKind uuid_decode(Bytes bytes, const CodecOptions *options G_GNUC_UNUSED, GString *out)
{
    static const gsize groups[] = {4, 2, 2, 2, 6};
    for (gsize i = 0; i < G_N_ELEMENTS(groups); i++) {
        hex_append(i ? g_string_append_c(out, '-') : out, bytes_head(bytes, groups[i]));
        bytes = bytes_skip(bytes, groups[i]);
    }
    return TYPED_TEXT;
}

gboolean uuid_encode(const char *text, const CodecOptions *options, GString *out)
{
    g_auto(GStrv) groups = g_strsplit(text, "-", -1);
    g_autofree char *digits = g_strjoinv("", groups);
    return g_uuid_string_is_valid(text) && hex_encode(digits, options, out);
}

/* Six bits of a UUID give its version and variant. An MD5 has the same length, but not those. */
int uuid_recognize(const Cell *cell)
{
    int version = (guint8)cell->value.data[6] >> 4;
    int variant = (guint8)cell->value.data[8] >> 6;
    gboolean has_those_bits = variant == 2 && version >= 1 && version <= 8;
    /* About one random UUID in 100,000 is valid text too. */
    if (text_is_readable(cell->value))
        return has_those_bits ? EVIDENCE_NONE : EVIDENCE_AGAINST;
    if (!has_those_bits)
        return EVIDENCE_NONE;
    return version == 4 ? 6 : 3;
}

gboolean text_is_utf8(Bytes bytes)
{
    /* GLib stops at a zero byte, which is valid. */
    for (const char *end = NULL;
         bytes.length && !g_utf8_validate_len(bytes.data, bytes.length, &end);) {
        if (*end)
            return FALSE;
        bytes = bytes_skip(bytes, (gsize)(end - bytes.data) + 1);
    }
    return TRUE;
}

static gboolean is_text(Bytes bytes, gboolean has_lines)
{
    for (gsize i = 0; i < bytes.length; i++) {
        char byte = bytes.data[i];
        if (g_ascii_iscntrl(byte) && !(has_lines && (byte == '\t' || byte == '\n' || byte == '\r')))
            return FALSE;
    }
    return text_is_utf8(bytes);
}

gboolean text_is_one_line(Bytes bytes)
{
    return is_text(bytes, FALSE);
}

gboolean text_is_readable(Bytes bytes)
{
    return is_text(bytes, TRUE);
}

gboolean text_is_words(Bytes bytes)
{
    for (gsize i = 0; i < bytes.length; i++) {
        char byte = bytes.data[i];
        if (!g_ascii_isalnum(byte) && !(byte && strchr(" -_./:", byte)))
            return FALSE;
    }
    return TRUE;
}

gboolean text_is_utf16(Bytes bytes)
{
    if (bytes.length < 4 || bytes.length % 2)
        return FALSE;
    gsize zero = bytes.data[0] ? 1 : 0; /* which byte of each pair */
    for (gsize i = 0; i < bytes.length; i += 2)
        if (bytes.data[i + zero] || !g_ascii_isprint(bytes.data[i + 1 - zero]))
            return FALSE;
    return TRUE;
}
