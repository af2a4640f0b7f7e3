#include "keys/values/phoenix_decimal.h"

#include <string.h>

#include "keys/values/decimal.h"

enum {
    ZERO = 0x80,
    /* The first bytes of 1 and of -1. Each step away from ZERO multiplies by 100. */
    POSITIVE_ONE = 0xC1,
    NEGATIVE_ONE = 0x3E,
    NEGATIVE_END = 102, /* left out after MAX_PAIRS */
    MAX_PAIRS = 20,
    MAX_DIGITS = 38,
    LEAST_EXPONENT = -64,
    MOST_EXPONENT = 61,
};

TypedKind phoenix_decimal_decode(Bytes bytes, const CodecOptions *options G_GNUC_UNUSED,
                                 GString *out)
{
    int first = bytes.length ? (guint8)bytes.data[0] : 0;
    Bytes pairs = bytes_skip(bytes, 1);
    gboolean negative = first < ZERO;
    if (first == ZERO && pairs.length == 0) {
        g_string_append_c(out, '0');
        return TYPED_TEXT;
    }
    if (negative && pairs.length && pairs.data[pairs.length - 1] == NEGATIVE_END)
        pairs.length--;
    else if (negative && pairs.length < MAX_PAIRS)
        return TYPED_MISFIT;
    if (pairs.length == 0 || pairs.length > MAX_PAIRS)
        return TYPED_MISFIT;

    char digits[2 * MAX_PAIRS + 1] = "";
    for (gsize i = 0; i < pairs.length; i++) {
        int pair = negative ? 101 - (guint8)pairs.data[i] : (guint8)pairs.data[i] - 1;
        gboolean at_end = i == 0 || i + 1 == pairs.length;
        if (pair < (at_end ? 1 : 0) || pair > 99)
            return TYPED_MISFIT;
        digits[2 * i] = (char)('0' + pair / 10);
        digits[2 * i + 1] = (char)('0' + pair % 10);
    }

    int exponent = negative ? NEGATIVE_ONE - first : first - POSITIVE_ONE;
    decimal_append_pairs(g_string_append(out, negative ? "-" : ""), bytes_of(digits), exponent + 1);
    return TYPED_TEXT;
}

gboolean phoenix_decimal_encode(const char *text, const CodecOptions *options G_GNUC_UNUSED,
                                GString *out)
{
    if (!g_regex_match_simple("^[-+]?([0-9]+\\.?[0-9]*|\\.[0-9]+)([eE][-+]?[0-9]{1,3})?\\z", text,
                              G_REGEX_RAW, 0))
        return FALSE;
    gboolean negative = *text == '-';
    text += strspn(text, "-+");
    const char *power = text + strcspn(text, "eE");
    gssize whole = (gssize)strcspn(text, ".eE") + (*power ? strtol(power + 1, NULL, 10) : 0);
    g_autoptr(GString) digits = g_string_new_len(text, power - text);
    g_string_replace(digits, ".", "", 1);
    gssize zeros = (gssize)strspn(digits->str, "0");
    g_string_erase(digits, 0, zeros);
    whole -= zeros;
    g_string_truncate(digits, bytes_trim_end(bytes_of_string(digits), '0').length);
    if (digits->len == 0) {
        g_string_append_c(out, (char)ZERO);
        return TRUE;
    }
    if (digits->len > MAX_DIGITS)
        return FALSE;

    /* The point must fall between two pairs. */
    if (whole % 2) {
        g_string_prepend_c(digits, '0');
        whole++;
    }
    if (digits->len % 2)
        g_string_append_c(digits, '0');
    gssize exponent = whole / 2 - 1;
    g_string_append_c(out, (char)(negative ? NEGATIVE_ONE - exponent : POSITIVE_ONE + exponent));
    for (gsize i = 0; i < digits->len; i += 2) {
        int pair = (digits->str[i] - '0') * 10 + digits->str[i + 1] - '0';
        g_string_append_c(out, (char)(negative ? 101 - pair : pair + 1));
    }
    if (negative && digits->len / 2 < MAX_PAIRS)
        g_string_append_c(out, NEGATIVE_END);
    return exponent >= LEAST_EXPONENT && exponent <= MOST_EXPONENT;
}
