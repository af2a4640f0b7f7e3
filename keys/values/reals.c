#include "keys/values/reals.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/format.h"
#include "keys/values/integers.h"
#include "keys/values/text.h"

enum {
    EXACT_POWERS_OF_TEN = 22 /* in a double */
};

typedef union {
    float real;
    guint32 bits;
} FloatBits;

/* `digits` times 10 to the power of `exponent`. */
typedef struct {
    guint64 digits;
    int exponent;
} Digits;

/* A negative real has all its bits flipped, and any other its sign bit. */
guint64 real_to_sortable(guint64 bits, gsize width)
{
    guint64 sign = (guint64)1 << (8 * width - 1);
    return bits & sign ? ~bits : bits ^ sign;
}

guint64 real_from_sortable(guint64 sortable, gsize width)
{
    guint64 sign = (guint64)1 << (8 * width - 1);
    return sortable & sign ? sortable ^ sign : ~sortable;
}

static double real_of(guint64 bits, gsize width)
{
    return width == 4 ? (FloatBits){.bits = (guint32)bits}.real : (DoubleBits){.bits = bits}.real;
}

static gboolean reads_back(Digits digits, double real, gboolean is_float)
{
    char text[64];
    char *end = g_stpcpy(text, format_whole(digits.digits).text);
    end = g_stpcpy(end, digits.exponent < 0 ? "e-" : "e");
    g_stpcpy(end, format_whole((guint64)ABS(digits.exponent)).text);
    return (is_float ? strtof(text, NULL) : strtod(text, NULL)) == real;
}

static Digits rounded(double real, int count)
{
    char text[40];
    g_snprintf(text, sizeof text, "%#.*e", count - 1, real);
    text[1] = text[0]; /* over the point */
    char *end = NULL;
    guint64 digits = g_ascii_strtoull(text + 1, &end, 10);
    return (Digits){digits, (int)g_ascii_strtoll(end + 1, NULL, 10) - (count - 1)};
}

static double gap_towards(double real, double target, gboolean is_float)
{
    return fabs(real -
                (is_float ? nextafterf((float)real, (float)target) : nextafter(real, target)));
}

/* Tries more and more decimals, with no printing. FALSE if the number is very large or small, or
 * if some decimals lie too near the middle between two numbers to be judged this way. */
static gboolean find_by_arithmetic(double real, gboolean is_float, Digits *found)
{
    double near = gap_towards(real, 0, is_float) * 0.499;
    double far = gap_towards(real, INFINITY, is_float) * 0.501;
    double scale = 1;
    for (int places = 0; far < 0.5 && places <= EXACT_POWERS_OF_TEN; places++) {
        double product = real * scale;
        guint64 whole = (guint64)product;
        /* fma gives what the product lost in rounding. */
        double rest = product - (double)whole + fma(real, scale, -product);
        double step = rint(rest);
        double miss = fabs(rest - step);
        if (miss < far * scale) {
            *found = (Digits){whole + (guint64)(gint64)step, -places};
            return miss < MIN(near * scale, 0.499);
        }
        scale *= 10;
    }
    return FALSE;
}

/* The fewest digits that read back as `real`, which is above zero. They may end in zeros. */
static Digits shortest(double real, gboolean is_float)
{
    Digits found;
    if (find_by_arithmetic(real, is_float, &found))
        return found;
    int always_exact = is_float ? FLT_DIG : DBL_DIG;
    gboolean is_subnormal = real < (is_float ? FLT_MIN : DBL_MIN);
    gboolean is_power_of_two = frexp(real, &(int){0}) == 0.5;
    for (int count = is_subnormal ? 1 : always_exact;; count++) {
        Digits digits = rounded(real, count);
        if (reads_back(digits, real, is_float))
            return digits;
        /* Above a power of two, the next number is twice as far away as below it. */
        digits.digits++;
        if (is_power_of_two && reads_back(digits, real, is_float))
            return digits;
    }
}

static void append_digits(GString *out, Digits number)
{
    for (; number.digits % 10 == 0; number.digits /= 10)
        number.exponent++;
    Formatted digits = format_whole(number.digits);
    int count = (int)strlen(digits.text);
    int whole = count + number.exponent; /* digits before the point */
    if (whole > DBL_DIG || whole < -5)
        g_string_append_printf(out, "%c%s%se%d", digits.text[0], count > 1 ? "." : "",
                               digits.text + 1, whole - 1);
    else if (whole <= 0)
        g_string_append(g_string_append_len(out, "0.00000", 2 - whole), digits.text);
    else if (whole < count)
        g_string_append(g_string_append_c(g_string_append_len(out, digits.text, whole), '.'),
                        digits.text + whole);
    else
        g_string_append_printf(out, "%s%.*s.0", digits.text, number.exponent, "00000000000000");
}

TypedKind real_append(GString *out, guint64 bits, gsize width)
{
    double real = real_of(bits, width);
    if (signbit(real) && !isnan(real))
        g_string_append_c(out, '-');
    if (!isfinite(real)) {
        g_string_append(out, isnan(real) ? "NaN" : "Infinity");
        return TYPED_TEXT;
    }
    if (real == 0)
        g_string_append(out, "0.0");
    else
        append_digits(out, shortest(fabs(real), width == 4));
    return TYPED_NUMBER;
}

TypedKind real_decode(Bytes bytes, const CodecOptions *options G_GNUC_UNUSED, GString *out)
{
    return real_append(out, (guint64)bytes_big_endian(bytes, FALSE), bytes.length);
}

gboolean real_encode(const char *text, const CodecOptions *options, GString *out)
{
    char *end = NULL;
    errno = 0;
    double real = options->width == 4 ? strtof(text, &end) : strtod(text, &end);
    /* A number that is too large or too small would be stored as Infinity or as 0. */
    gboolean is_lost = errno == ERANGE && (isinf(real) || real == 0);
    guint64 bits = options->width == 4 ? (FloatBits){.real = (float)real}.bits
                                       : (DoubleBits){.real = real}.bits;
    integer_append_bytes(out, bits, options->width);
    return *text && !*end && !is_lost;
}

/* Measurements have a small exponent, and often a fraction that ends in zero bytes. The range of a
 * float stops short of the epoch seconds of 2010, which have the same bits as 100,000,000. */
int real_recognize(const Cell *cell)
{
    Bytes bytes = cell->value;
    gboolean is_float = bytes.length == 4;
    double size = fabs(real_of((guint64)bytes_big_endian(bytes, FALSE), bytes.length));
    gboolean is_usual = is_float ? size >= 1e-6 && size <= 1e8 : size >= 1e-30 && size <= 1e30;
    int zero_bytes = (int)(bytes.length - bytes_trim_end(bytes, '\0').length);
    if (size == 0 || (!isfinite(size) && zero_bytes >= 2))
        return 1;
    /* A word such as DISABLED would be 9e20. */
    if (text_is_words(bytes) && (!is_usual || size > 1e15))
        return EVIDENCE_AGAINST;
    if (!is_usual)
        return EVIDENCE_NONE;
    /* Upper-case codes and the addresses 192.168.x.x have usual exponents too. */
    if (text_is_words(bytes) || text_is_utf16(bytes) ||
        (is_float && bytes_has_prefix(bytes, bytes_of("\xC0\xA8"))))
        return EVIDENCE_NONE;
    return (is_float ? 2 : 4) + 6 * zero_bytes;
}
