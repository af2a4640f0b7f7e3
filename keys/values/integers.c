#include "keys/values/integers.h"

#include "base/format.h"
#include "keys/values/text.h"

void integer_append(GString *out, gint64 number)
{
    if (number < 0)
        g_string_append_c(out, '-');
    Formatted digits = format_whole(number < 0 ? -(guint64)number : (guint64)number);
    bytes_append(out, bytes_of(digits.text));
}

void integer_append_bytes(GString *out, guint64 number, gsize width)
{
    while (width-- > 0)
        g_string_append_c(out, (char)(number >> 8 * width));
}

gint64 integer_read_sortable(Bytes bytes)
{
    guint64 zero = (guint64)1 << (8 * bytes.length - 1);
    return (gint64)((guint64)bytes_big_endian(bytes, FALSE) - zero);
}

guint64 integer_gcd(guint64 a, guint64 b)
{
    while (b) {
        guint64 rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

TypedKind integer_decode(Bytes bytes, const CodecOptions *options G_GNUC_UNUSED, GString *out)
{
    integer_append(out, bytes_big_endian(bytes, TRUE));
    return TYPED_NUMBER;
}

static gint64 greatest_of(gsize width)
{
    return G_MAXINT64 >> (64 - 8 * width);
}

gboolean integer_encode(const char *text, const CodecOptions *options, GString *out)
{
    gint64 greatest = greatest_of(options->width);
    gint64 number = 0;
    if (!g_ascii_string_to_signed(text, 10, -greatest - 1, greatest, &number, NULL))
        return FALSE;
    integer_append_bytes(out, (guint64)number, options->width);
    return TRUE;
}

/* A small number with its bytes in the other order, as C or Python may write it. */
static gboolean is_little_endian(Bytes bytes)
{
    return bytes.data[0] && bytes_trim_end(bytes, '\0').length * 2 <= bytes.length;
}

/* Stored numbers seldom need all their bits, so the evidence is how many only repeat the sign. */
int integer_recognize(const Cell *cell)
{
    gsize width = cell->value.length;
    gint64 number = bytes_big_endian(cell->value, TRUE);
    guint64 size = (guint64)(number < 0 ? ~number : number);
    int spare = 8 * (int)width - 1 - (int)g_bit_storage(size);
    if (text_is_words(cell->value) || (width == 8 && text_is_one_line(cell->value)))
        return EVIDENCE_AGAINST;
    if (text_is_one_line(cell->value) || text_is_utf16(cell->value))
        return EVIDENCE_NONE;
    /* MIN_VALUE, MAX_VALUE, and MAX_VALUE less a time. Just above MIN_VALUE is more likely a number
     * whose sign bit was flipped. */
    guint64 below_limit = (guint64)greatest_of(width) - size;
    if (below_limit == 0 || (number > 0 && below_limit <= (guint64)greatest_of(width) >> 16))
        return 8;
    if (is_little_endian(cell->value))
        return EVIDENCE_NONE;
    /* With one spare bit, a long could as well be a very small double. */
    return spare >= 2 || (spare == 1 && number > 0 && width < 8) ? spare : EVIDENCE_NONE;
}

/* A string even in JSON, since more than 8 bytes are shown in hex. */
TypedKind number_decode(Bytes bytes, const CodecOptions *options G_GNUC_UNUSED, GString *out)
{
    if (bytes.length > 8)
        hex_append(g_string_append(out, "0x"), bytes);
    else if (bytes.length)
        integer_append(out, bytes_big_endian(bytes, TRUE));
    return TYPED_TEXT;
}

gboolean number_encode(const char *text, const CodecOptions *options, GString *out)
{
    if (g_str_has_prefix(text, "0x"))
        return hex_encode(text + 2, options, out);
    return !*text || integer_encode(text, &(CodecOptions){.width = 8}, out);
}

/* Only one small byte, such as a state. Longer numbers have types of their own. */
int number_recognize(const Cell *cell)
{
    guint8 byte = (guint8)cell->value.data[0];
    if (cell->value.length > 1 || g_ascii_isalpha(byte))
        return EVIDENCE_AGAINST;
    return byte < ' ' || byte == 0xFF ? 6 : EVIDENCE_NONE;
}

TypedKind boolean_decode(Bytes bytes, const CodecOptions *options G_GNUC_UNUSED, GString *out)
{
    g_string_append(out, bytes.data[0] ? "true" : "false");
    return TYPED_JSON;
}

gboolean boolean_encode(const char *text, const CodecOptions *options G_GNUC_UNUSED, GString *out)
{
    gboolean is_true = g_str_equal(text, "true");
    g_string_append_c(out, is_true ? '\xFF' : '\0');
    return is_true || g_str_equal(text, "false");
}

/* HBase writes true as 0xFF, and most other programs as 1. */
int boolean_recognize(const Cell *cell)
{
    guint8 byte = (guint8)cell->value.data[0];
    return byte <= 1 || byte == 0xFF ? EVIDENCE_ENOUGH : EVIDENCE_AGAINST;
}
