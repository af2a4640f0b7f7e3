#include "keys/values/phoenix.h"

#include "base/calendar.h"
#include "keys/values/integers.h"
#include "keys/values/phoenix_decimal.h"
#include "keys/values/reals.h"
#include "keys/values/text.h"
#include "keys/values/times.h"

#define UNUSED_OPTIONS const CodecOptions *options G_GNUC_UNUSED

enum {
    MILLIS_WIDTH = 8, /* a timestamp has four more bytes, for the nanoseconds */
    MOST_NANOS = 999999,
};

static gboolean is_negative(Bytes bytes)
{
    return (guint8)bytes.data[0] >= 0x80;
}

static TypedKind signed_decode(Bytes bytes, UNUSED_OPTIONS, GString *out)
{
    integer_append(out, integer_read_sortable(bytes));
    return TYPED_NUMBER;
}

static gboolean signed_encode(const char *text, const CodecOptions *options, GString *out)
{
    if (!integer_encode(text, options, out))
        return FALSE;
    out->str[out->len - options->width] ^= '\x80';
    return TRUE;
}

/* The unsigned types are Java's own, without the negative half. */
static TypedKind unsigned_decode(Bytes bytes, const CodecOptions *options, GString *out)
{
    return is_negative(bytes) ? TYPED_MISFIT : integer_decode(bytes, options, out);
}

static gboolean unsigned_encode(const char *text, const CodecOptions *options, GString *out)
{
    return *text != '-' && integer_encode(text, options, out);
}

static gboolean unsigned_real_encode(const char *text, const CodecOptions *options, GString *out)
{
    return *text != '-' && real_encode(text, options, out);
}

/* Phoenix adds 1 to the sortable bits. */
static TypedKind sorted_real_decode(Bytes bytes, UNUSED_OPTIONS, GString *out)
{
    guint64 sortable = (guint64)bytes_big_endian(bytes, FALSE) - 1;
    return real_append(out, real_from_sortable(sortable, bytes.length), bytes.length);
}

static gboolean sorted_real_encode(const char *text, const CodecOptions *options, GString *out)
{
    g_autoptr(GString) plain = g_string_new(NULL);
    if (!real_encode(text, options, plain))
        return FALSE;

    guint64 bits = (guint64)bytes_big_endian(bytes_of_string(plain), FALSE);
    integer_append_bytes(out, real_to_sortable(bits, options->width) + 1, options->width);
    return TRUE;
}

static gboolean truth_encode(const char *text, UNUSED_OPTIONS, GString *out)
{
    gboolean is_true = g_ascii_strcasecmp(text, "true") == 0;
    g_string_append_c(out, is_true ? '\1' : '\0');
    return is_true || g_ascii_strcasecmp(text, "false") == 0;
}

static TypedKind char_decode(Bytes bytes, const CodecOptions *options, GString *out)
{
    return text_decode(bytes_trim_end(bytes, ' '), options, out);
}

static gboolean encode_padded(const char *text, const CodecOptions *options, char padding,
                              GString *out)
{
    gsize end = out->len + options->width;
    if (!text_encode(text, options, out))
        return FALSE;
    while (out->len < end)
        g_string_append_c(out, padding);
    return TRUE;
}

static gboolean char_encode(const char *text, const CodecOptions *options, GString *out)
{
    return encode_padded(text, options, ' ', out);
}

static gboolean binary_encode(const char *text, const CodecOptions *options, GString *out)
{
    return encode_padded(text, options, '\0', out);
}

static TypedKind append_time(gint64 millis, Bytes bytes, const CodecOptions *options, GString *out)
{
    gint64 nanos = bytes_big_endian(bytes_skip(bytes, MILLIS_WIDTH), FALSE);
    if (nanos > MOST_NANOS)
        return TYPED_MISFIT;
    calendar_append_exact(out, options->zone, millis, nanos);
    return TYPED_TEXT;
}

static TypedKind time_decode(Bytes bytes, const CodecOptions *options, GString *out)
{
    return append_time(integer_read_sortable(bytes_head(bytes, MILLIS_WIDTH)), bytes, options, out);
}

static TypedKind unsigned_time_decode(Bytes bytes, const CodecOptions *options, GString *out)
{
    return is_negative(bytes)
               ? TYPED_MISFIT
               : append_time(bytes_big_endian(bytes_head(bytes, MILLIS_WIDTH), FALSE), bytes,
                             options, out);
}

static gboolean unsigned_time_encode(const char *text, const CodecOptions *options, GString *out)
{
    if (!millis_encode(text, options, out))
        return FALSE;
    integer_append_bytes(out, 0, options->width - MILLIS_WIDTH);
    return TRUE;
}

static gboolean time_encode(const char *text, const CodecOptions *options, GString *out)
{
    if (!unsigned_time_encode(text, options, out))
        return FALSE;
    out->str[out->len - options->width] ^= '\x80';
    return TRUE;
}

/* The types below are those of an index's key, where a DECIMAL stands for another type. */
static TypedKind index_whole_decode(Bytes bytes, const CodecOptions *options, GString *out)
{
    return phoenix_decimal_decode(bytes, options, out) == TYPED_MISFIT ? TYPED_MISFIT
                                                                       : TYPED_NUMBER;
}

/* Gives the plain bytes of a value that was stored as a DECIMAL to the decoder of its own type. */
static TypedKind decode_through(Encoder *encode, Decoder *decode, gsize width, Bytes bytes,
                                GString *out)
{
    const CodecOptions options = {.width = width};
    g_autoptr(GString) digits = g_string_new(NULL);
    g_autoptr(GString) plain = g_string_new(NULL);
    if (phoenix_decimal_decode(bytes, &options, digits) == TYPED_MISFIT ||
        !encode(digits->str, &options, plain))
        return TYPED_MISFIT;
    return decode(bytes_of_string(plain), &options, out);
}

static TypedKind index_boolean_decode(Bytes bytes, UNUSED_OPTIONS, GString *out)
{
    return decode_through(integer_encode, boolean_decode, 1, bytes, out);
}

static gboolean index_boolean_encode(const char *text, const CodecOptions *options, GString *out)
{
    g_autoptr(GString) plain = g_string_new(NULL);
    return truth_encode(text, options, plain) &&
           phoenix_decimal_encode(plain->str[0] ? "1" : "0", options, out);
}

static TypedKind index_double_decode(Bytes bytes, UNUSED_OPTIONS, GString *out)
{
    return decode_through(real_encode, real_decode, sizeof(double), bytes, out);
}

static gboolean index_double_encode(const char *text, UNUSED_OPTIONS, GString *out)
{
    const CodecOptions wide = {.width = sizeof(double)};
    g_autoptr(GString) plain = g_string_new(NULL);
    g_autoptr(GString) shortest = g_string_new(NULL);
    return real_encode(text, &wide, plain) &&
           real_decode(bytes_of_string(plain), &wide, shortest) == TYPED_NUMBER &&
           phoenix_decimal_encode(shortest->str, &wide, out);
}

static TypedKind index_float_decode(Bytes bytes, UNUSED_OPTIONS, GString *out)
{
    return decode_through(real_encode, real_decode, sizeof(float), bytes, out);
}

/* Phoenix first makes it a double, so 0.1 is stored as 0.10000000149011612. */
static gboolean index_float_encode(const char *text, const CodecOptions *options, GString *out)
{
    char *end = NULL;
    char wide[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_dtostr(wide, sizeof wide, strtof(text, &end));
    return *text && !*end && index_double_encode(wide, options, out);
}

#define CODEC(name) .decode = name##_decode, .encode = name##_encode, .sorts = TRUE
#define TIME(name)                                                                                 \
    .decode = name##_decode, .encode = name##_encode, .is_time = TRUE, .hides_digits = TRUE

const BaseType PHOENIX_TYPES[] = {
    {"phoenix-tinyint", "1 byte", 1, CODEC(signed)},
    {"phoenix-smallint", "2 bytes", 2, CODEC(signed)},
    {"phoenix-integer", "4 bytes", 4, CODEC(signed)},
    {"phoenix-bigint", "8 bytes", 8, CODEC(signed)},
    {"phoenix-unsigned-tinyint", "1 byte below 128", 1, CODEC(unsigned)},
    {"phoenix-unsigned-smallint", "2 bytes, not negative", 2, CODEC(unsigned)},
    {"phoenix-unsigned-int", "4 bytes, not negative", 4, CODEC(unsigned)},
    {"phoenix-unsigned-long", "8 bytes, not negative", 8, CODEC(unsigned)},
    {"phoenix-float", "4 bytes", 4, CODEC(sorted_real)},
    {"phoenix-double", "8 bytes", 8, CODEC(sorted_real)},
    {"phoenix-unsigned-float", "4 bytes", 4, .decode = real_decode, .encode = unsigned_real_encode,
     .sorts = TRUE},
    {"phoenix-unsigned-double", "8 bytes", 8, .decode = real_decode, .encode = unsigned_real_encode,
     .sorts = TRUE},
    {"phoenix-decimal", "an exponent, and up to 20 digits in base 100", CODEC(phoenix_decimal)},
    {"phoenix-boolean", "1 byte", 1, .decode = boolean_decode, .encode = truth_encode,
     .sorts = TRUE, .compared = COMPARED_AS_TRUTH},
    {"phoenix-char", "any bytes", CODEC(char), .in_text = TRUE,
     .compared = COMPARED_WITHOUT_PADDING},
    {"phoenix-binary", "any bytes", .decode = escaped_decode, .encode = binary_encode,
     .in_text = TRUE, .sorts = TRUE, .compared = COMPARED_AS_BYTES},
    {"phoenix-date", "8 bytes", 8, TIME(time)},
    {"phoenix-unsigned-date", "8 bytes, not negative", 8, TIME(unsigned_time)},
    {"phoenix-timestamp", "12 bytes, of which the last 4 are below a million", 12, TIME(time)},
    {"phoenix-unsigned-timestamp",
     "12 bytes, not negative, of which the last 4 are below a million", 12, TIME(unsigned_time)},
    {"phoenix-index-whole", "a phoenix-decimal", .decode = index_whole_decode,
     .encode = phoenix_decimal_encode, .sorts = TRUE},
    {"phoenix-index-boolean", "a phoenix-decimal of 0 or 1", CODEC(index_boolean),
     .compared = COMPARED_AS_TRUTH},
    {"phoenix-index-float", "a phoenix-decimal", CODEC(index_float)},
    {"phoenix-index-double", "a phoenix-decimal", CODEC(index_double)},
    {0},
};
