#include "keys/values/text_number.h"

enum {
    MOST_EXPONENT = 1000000,
};

/* It is 0.DIGITS times 10 to the power of `size`, and its first digit is not 0. */
typedef struct {
    int sign; /* 0 for zero */
    gint64 size;
    Bytes digits[2]; /* before and after the point */
} Number;

static int take_sign(Bytes *text)
{
    gboolean is_negative = bytes_has_prefix(*text, bytes_of("-"));
    *text = bytes_skip(*text, is_negative || bytes_has_prefix(*text, bytes_of("+")));
    return is_negative ? -1 : 1;
}

static Bytes take_digits(Bytes *text)
{
    Bytes digits = bytes_head(*text, bytes_leading_digits(*text));
    *text = bytes_skip(*text, digits.length);
    return digits;
}

static gboolean read_number(Bytes text, Number *number)
{
    *number = (Number){.sign = take_sign(&text)};
    if (bytes_equal(text, bytes_of("Infinity"))) {
        number->size = G_MAXINT64;
        number->digits[0] = bytes_of("1");
        return TRUE;
    }
    number->digits[0] = take_digits(&text);
    if (bytes_has_prefix(text, bytes_of("."))) {
        text = bytes_skip(text, 1);
        number->digits[1] = take_digits(&text);
    }
    if (number->digits[0].length + number->digits[1].length == 0)
        return FALSE;
    if (text.length && (g_ascii_tolower(text.data[0]) != 'e' ||
                        !bytes_to_number(bytes_skip(text, 1), &number->size) ||
                        number->size > MOST_EXPONENT || number->size < -MOST_EXPONENT))
        return FALSE;
    number->size += (gint64)number->digits[0].length;
    for (Bytes *part = number->digits; part < number->digits + 2; part++) {
        for (; part->length && part->data[0] == '0'; number->size--)
            *part = bytes_skip(*part, 1);
        if (part->length)
            return TRUE;
    }
    *number = (Number){0};
    return TRUE;
}

static gsize digit_count(const Number *number)
{
    return number->digits[0].length + number->digits[1].length;
}

static int digit_at(const Number *number, gsize index)
{
    gsize before = number->digits[0].length;
    Bytes rest = index < before ? bytes_skip(number->digits[0], index)
                                : bytes_skip(number->digits[1], index - before);
    return rest.length ? rest.data[0] - '0' : 0;
}

gboolean text_is_number(Bytes text)
{
    return read_number(text, &(Number){0});
}

int text_number_compare(Bytes a, Bytes b)
{
    Number first;
    Number second;
    read_number(a, &first);
    read_number(b, &second);
    if (first.sign != second.sign)
        return first.sign - second.sign;
    int order = (first.size > second.size) - (first.size < second.size);
    for (gsize i = 0; !order && i < MAX(digit_count(&first), digit_count(&second)); i++)
        order = digit_at(&first, i) - digit_at(&second, i);
    return order * first.sign;
}

gint64 text_number_whole(Bytes text, gboolean *is_exact)
{
    Number number;
    read_number(text, &number);
    gint64 whole = 0;
    *is_exact = FALSE;
    for (gint64 i = 0; i < number.size; i++)
        if (__builtin_mul_overflow(whole, 10, &whole) ||
            __builtin_add_overflow(whole, number.sign * digit_at(&number, (gsize)i), &whole))
            return number.sign < 0 ? G_MININT64 : G_MAXINT64;
    *is_exact = TRUE;
    for (gsize i = (gsize)MAX(number.size, 0); i < digit_count(&number); i++)
        *is_exact &= digit_at(&number, i) == 0;
    return whole;
}

/* A string even in JSON, so that it stays as it was written. */
TypedKind text_number_decode(Bytes bytes, const CodecOptions *options G_GNUC_UNUSED, GString *out)
{
    bytes_append(out, bytes);
    return text_is_number(bytes) ? TYPED_TEXT : TYPED_MISFIT;
}

gboolean text_number_encode(const char *text, const CodecOptions *options, GString *out)
{
    return text_number_decode(bytes_of(text), options, out) != TYPED_MISFIT;
}
