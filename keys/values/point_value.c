/* Eight bytes hold the nearest double. Two hold how far a large integer is from that double. A last
 * byte, which is not compared, is there only for a float. */
#include "keys/values/point_value.h"

#include <math.h>

#include "keys/values/integers.h"
#include "keys/values/reals.h"

enum {
    SORT_LENGTH = 10,
    NO_DIFFERENCE = 0x2000, /* in 14 bits, seven to a byte, so that the last byte is never zero */
};

#define SIGN_BIT (G_GUINT64_CONSTANT(1) << 63)
#define INTEGER_LIMIT 0x1p63

static void append_sorted(GString *out, double real, gint64 difference)
{
    guint64 bits = (DoubleBits){.real = real == 0 ? 0 : real}.bits;
    guint64 rest = (guint64)(NO_DIFFERENCE + difference);
    integer_append_bytes(out, real_to_sortable(bits, 8), 8);
    integer_append_bytes(out, 0x8080 | (rest >> 7) << 8 | (rest & 0x7F), 2);
}

/* Modulo 2^64, since the largest integers are rounded up to 2^63. */
static guint64 whole_part(double real)
{
    return real >= INTEGER_LIMIT ? SIGN_BIT : (guint64)(gint64)real;
}

static void append_integer(GString *out, gint64 number)
{
    append_sorted(out, (double)number, (gint64)((guint64)number - whole_part((double)number)));
}

/* A float of four bytes becomes the number that is shown for it, so that value=0.1 finds it. */
static double real_of(Bytes value)
{
    if (value.length == 8)
        return (DoubleBits){.bits = (guint64)bytes_big_endian(value, FALSE)}.real;
    g_autoptr(GString) text = g_string_new(NULL);
    real_decode(value, &(CodecOptions){0}, text);
    return g_ascii_strtod(text->str, NULL);
}

void point_value_append(GString *out, const StoredPoint *point)
{
    if (point->is_float) {
        append_sorted(out, real_of(point->value), 0);
        g_string_append_c(out, 'f');
    } else {
        append_integer(out, bytes_big_endian(point->value, TRUE));
    }
}

static TypedKind decode(Bytes bytes, const CodecOptions *options G_GNUC_UNUSED, GString *out)
{
    if (bytes.length < SORT_LENGTH)
        return TYPED_MISFIT;
    guint64 sorted = (guint64)bytes_big_endian(bytes_head(bytes, 8), FALSE);
    DoubleBits number = {.bits = real_from_sortable(sorted, 8)};
    gint64 difference = ((bytes.data[8] & 0x7F) << 7 | (bytes.data[9] & 0x7F)) - NO_DIFFERENCE;
    gboolean fits =
        number.real >= -INTEGER_LIMIT &&
        (number.real < INTEGER_LIMIT || (number.real == INTEGER_LIMIT && difference < 0));
    if (bytes.length == SORT_LENGTH && fits && number.real == trunc(number.real)) {
        integer_append(out, (gint64)(whole_part(number.real) + (guint64)difference));
        return TYPED_NUMBER;
    }
    return real_append(out, number.bits, 8);
}

static gboolean encode(const char *text, const CodecOptions *options G_GNUC_UNUSED, GString *out)
{
    gint64 number = 0;
    if (bytes_to_number(bytes_of(text), &number)) {
        append_integer(out, number);
        return TRUE;
    }
    char *end = NULL;
    append_sorted(out, g_ascii_strtod(text, &end), 0);
    return *text && !*end;
}

const BaseType POINT_VALUE_TYPE = {.name = "number",
                                   .stored = "an integer or a float",
                                   .decode = decode,
                                   .encode = encode,
                                   .sorts = TRUE,
                                   .sort_length = SORT_LENGTH};
