#include "keys/values/decimal.h"

#include <string.h>

#include "keys/values/integers.h"

enum {
    SCALE_BYTES = 4,
    GROUP = 1000000000, /* nine digits are divided off at a time */
    USUAL_SCALE = 38,   /* SQL's most digits, */
    USUAL_BYTES = 17,   /* and the bytes that hold them */
};

static gint64 scale_of(Bytes bytes)
{
    return bytes_big_endian(bytes_head(bytes, SCALE_BYTES), TRUE);
}

static void negate(guint8 *number, gsize length)
{
    guint carry = 1;
    for (gsize i = length; i-- > 0; carry >>= 8) {
        carry += (guint8)~number[i];
        number[i] = (guint8)carry;
    }
}

/* Inserts an unsigned number's digits at `at`, and leaves it zero. Zero has no digits. */
static void insert_digits(GString *out, gsize at, guint8 *number, gsize length)
{
    for (gsize first = 0; first < length;) {
        guint64 rest = 0;
        for (gsize i = first; i < length; i++) {
            rest = rest << 8 | number[i];
            number[i] = (guint8)(rest / GROUP);
            rest %= GROUP;
        }
        while (first < length && !number[first])
            first++;
        for (int i = 0; i < 9 && (rest || first < length); i++, rest /= 10)
            g_string_insert_c(out, (gssize)at, (char)('0' + rest % 10));
    }
}

TypedKind decimal_decode(Bytes bytes, const CodecOptions *options G_GNUC_UNUSED, GString *out)
{
    gint64 scale = scale_of(bytes);
    Bytes unscaled = bytes_skip(bytes, SCALE_BYTES);
    if (!unscaled.length || unscaled.length > DECIMAL_LIMIT || ABS(scale) > DECIMAL_LIMIT)
        return TYPED_MISFIT;
    guint8 number[DECIMAL_LIMIT];
    memcpy(number, unscaled.data, unscaled.length);
    if (number[0] >= 0x80) {
        g_string_append_c(out, '-');
        negate(number, unscaled.length);
    }
    gsize start = out->len;
    insert_digits(out, start, number, unscaled.length);
    for (gint64 i = scale; i < 0 && out->len > start; i++)
        g_string_append_c(out, '0');
    while ((gint64)(out->len - start) <= MAX(scale, 0))
        g_string_insert_c(out, (gssize)start, '0');
    if (scale > 0)
        g_string_insert_c(out, (gssize)out->len - scale, '.');
    return TYPED_TEXT;
}

/* Whether the first byte only repeats the sign. Java leaves such a byte out. */
static gboolean has_spare_byte(Bytes number)
{
    gint64 start = bytes_big_endian(bytes_head(number, 2), TRUE);
    return number.length > 1 && start >= G_MININT8 && start <= G_MAXINT8;
}

gboolean decimal_encode(const char *text, const CodecOptions *options G_GNUC_UNUSED, GString *out)
{
    if (!g_regex_match_simple("^-?[0-9]+(\\.[0-9]+)?\\z", text, G_REGEX_RAW, 0))
        return FALSE;
    guint8 number[DECIMAL_LIMIT + 1] = {0};
    for (const char *digit = text; *digit && !number[0]; digit++) {
        guint carry = (guint)(*digit - '0');
        for (gsize i = sizeof number; g_ascii_isdigit(*digit) && i-- > 0; carry >>= 8) {
            carry += number[i] * 10U;
            number[i] = (guint8)carry;
        }
    }
    const char *point = strchr(text, '.');
    gsize scale = point ? strlen(point + 1) : 0;
    if (number[0] || scale > DECIMAL_LIMIT)
        return FALSE;
    if (*text == '-')
        negate(number, sizeof number);
    Bytes unscaled = {(const char *)number, sizeof number};
    while (has_spare_byte(unscaled))
        unscaled = bytes_skip(unscaled, 1);
    integer_append_bytes(out, scale, SCALE_BYTES);
    bytes_append(out, unscaled);
    return unscaled.length <= DECIMAL_LIMIT;
}

int decimal_recognize(const Cell *cell)
{
    gint64 scale = scale_of(cell->value);
    Bytes unscaled = bytes_skip(cell->value, SCALE_BYTES);
    if (!unscaled.length || has_spare_byte(unscaled) || ABS(scale) > USUAL_SCALE)
        return EVIDENCE_AGAINST;
    /* Text after its length begins with a small number too. */
    if (unscaled.length > USUAL_BYTES || (scale > 2 && (gint64)unscaled.length == scale))
        return EVIDENCE_NONE;
    /* Many formats begin with four zero bytes, such as Avro after a schema's id. */
    return scale == 0 && unscaled.length > 4 ? EVIDENCE_NONE : EVIDENCE_ENOUGH;
}

void decimal_append_pairs(GString *out, Bytes digits, int exponent)
{
    int leading_zeros = *digits.data == '0';
    int whole = 2 * exponent - leading_zeros; /* the digits before the point */
    digits = bytes_trim_end(bytes_skip(digits, (gsize)leading_zeros), '0');
    int count = (int)digits.length;
    if (whole <= 0)
        g_string_append_c(out, '0');
    for (int i = MIN(whole, 0); i < MAX(count, whole); i++) {
        if (i == whole)
            g_string_append_c(out, '.');
        g_string_append_c(out, i >= 0 && i < count ? digits.data[i] : '0');
    }
}
