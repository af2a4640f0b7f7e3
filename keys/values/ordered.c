#include "keys/values/ordered.h"

#include "keys/values/decimal.h"
#include "keys/values/integers.h"
#include "keys/values/json.h"
#include "keys/values/reals.h"
#include "keys/values/text.h"

/* The first byte of an ascending value. A descending value has every bit flipped. */
enum {
    HEADER_NULL = 0x05,
    HEADER_MINUS_INFINITY = 0x07,
    HEADER_NEGATIVE_LARGE = 0x08,
    HEADER_ZERO = 0x15,
    HEADER_POSITIVE_LARGE = 0x22,
    HEADER_INFINITY = 0x23,
    HEADER_NAN = 0x26,
    HEADER_INT8 = 0x29,
    HEADER_INT64 = 0x2C,
    HEADER_FLOAT32 = 0x30,
    HEADER_FLOAT64 = 0x31,
    HEADER_TEXT = 0x34,
    HEADER_BLOB_VAR = 0x37,
    HEADER_BLOB_COPY = 0x38,
};

/* How far a numeric's header is from HEADER_ZERO. Between these two, it holds the exponent. */
enum {
    DISTANCE_SMALL = 1,
    DISTANCE_LARGE = HEADER_POSITIVE_LARGE - HEADER_ZERO,
};

typedef struct {
    Bytes rest;
    guint8 flip;   /* 0xFF while the bytes are stored with every bit flipped */
    GString *body; /* the bytes of the value in hand, with that undone */
    int evidence;
} Reader;

static gboolean take_byte(Reader *reader, guint8 *byte)
{
    if (!reader->rest.length)
        return FALSE;
    *byte = (guint8)*reader->rest.data ^ reader->flip;
    reader->rest = bytes_skip(reader->rest, 1);
    return TRUE;
}

static gboolean take_body(Reader *reader, gsize length)
{
    for (guint8 byte = 0; reader->body->len < length && take_byte(reader, &byte);)
        g_string_append_c(reader->body, (char)byte);
    return reader->body->len == length;
}

static gboolean take_body_to_zero(Reader *reader)
{
    guint8 byte = 1;
    while (take_byte(reader, &byte) && byte)
        g_string_append_c(reader->body, (char)byte);
    return byte == 0;
}

/* Only the forms of one and two bytes, which reach 2,287. A double needs at most 162. */
static gboolean take_exponent(Reader *reader, guint8 flip, int *exponent)
{
    guint8 first = 0;
    guint8 second = 0;
    if (!take_byte(reader, &first))
        return FALSE;
    *exponent = first ^ flip;
    if (*exponent <= 240)
        return TRUE;
    if (*exponent > 248 || !take_byte(reader, &second))
        return FALSE;
    *exponent = 240 + (*exponent - 241) * 256 + (second ^ flip);
    return TRUE;
}

/* Each byte is twice a digit in base 100, plus 1 if another digit follows. */
static gboolean take_digits(Reader *reader)
{
    for (guint8 byte = 1; byte & 1;) {
        if (!take_byte(reader, &byte) || byte >= 200 || (byte < 2 && !reader->body->len))
            return FALSE;
        g_string_append_c(reader->body, (char)('0' + byte / 20));
        g_string_append_c(reader->body, (char)('0' + byte / 2 % 10));
    }
    return TRUE;
}

/* It is a string in JSON, as a decimal is, so that no reader rounds it. */
static TypedKind read_numeric(Reader *reader, guint8 header, GString *out)
{
    int distance = ABS(header - HEADER_ZERO);
    int exponent = distance - DISTANCE_SMALL - 1;
    if (header < HEADER_ZERO) {
        g_string_append_c(out, '-');
        reader->flip ^= 0xFF;
    }
    if ((distance == DISTANCE_LARGE && !take_exponent(reader, 0, &exponent)) ||
        (distance == DISTANCE_SMALL && !take_exponent(reader, 0xFF, &exponent)) ||
        !take_digits(reader))
        return TYPED_MISFIT;
    decimal_append_pairs(out, bytes_of_string(reader->body),
                         distance == DISTANCE_SMALL ? -exponent : exponent);
    /* A plain short or int is often a valid numeric too, but a very large one. */
    reader->evidence += g_str_has_suffix(out->str, "0000") ? 1 : 6;
    return TYPED_TEXT;
}

static TypedKind read_integer(Reader *reader, gsize width, GString *out)
{
    if (!take_body(reader, width))
        return TYPED_MISFIT;
    integer_append(out, integer_read_sortable(bytes_of_string(reader->body)));
    reader->evidence += width == 1 ? 6 : EVIDENCE_ENOUGH;
    return TYPED_NUMBER;
}

static TypedKind read_real(Reader *reader, gsize width, GString *out)
{
    if (!take_body(reader, width))
        return TYPED_MISFIT;
    guint64 sortable = (guint64)bytes_big_endian(bytes_of_string(reader->body), FALSE);
    reader->evidence += EVIDENCE_ENOUGH;
    return real_append(out, real_from_sortable(sortable, width), width);
}

static TypedKind read_text(Reader *reader, GString *out)
{
    if (!take_body_to_zero(reader) || !text_is_utf8(bytes_of_string(reader->body)))
        return TYPED_MISFIT;
    reader->evidence += reader->body->len ? EVIDENCE_ENOUGH : 1;
    return text_decode(bytes_of_string(reader->body), NULL, out);
}

/* Each byte holds seven bits. Its top bit says that another byte follows. */
static TypedKind read_blob_var(Reader *reader, GString *out)
{
    guint bits = 0;
    guint count = 0;
    for (guint8 byte = 0x80; byte & 0x80;) {
        if (!take_byte(reader, &byte))
            return TYPED_MISFIT;
        bits = bits << 7 | (byte & 0x7F);
        count += 7;
        if (count >= 8) {
            count -= 8;
            g_string_append_c(reader->body, (char)(bits >> count));
        }
    }
    if (bits & ((1U << count) - 1))
        return TYPED_MISFIT;
    reader->evidence += 6;
    return escaped_decode(bytes_of_string(reader->body), NULL, out);
}

/* An ascending one has no end mark, so any bytes that begin with "8" look like it. Those with the
 * length of a number are more likely that. */
static TypedKind read_blob_copy(Reader *reader, GString *out)
{
    gsize length = reader->rest.length + 1;
    if (reader->flip ? !take_body_to_zero(reader) : !take_body(reader, reader->rest.length))
        return TYPED_MISFIT;
    if (reader->flip)
        reader->evidence += 6;
    else if (length != 2 && length != 4 && length != 8)
        reader->evidence += 2;
    return escaped_decode(bytes_of_string(reader->body), NULL, out);
}

/* A value that is only its header. */
static TypedKind read_word(Reader *reader, const char *word, GString *out)
{
    g_string_append(out, word);
    reader->evidence++;
    return *word ? TYPED_TEXT : TYPED_NULL;
}

static TypedKind read_value(Reader *reader, GString *out)
{
    guint8 header = 0;
    reader->flip = reader->rest.length && (guint8)*reader->rest.data >= 0x80 ? 0xFF : 0;
    g_string_truncate(reader->body, 0);
    take_byte(reader, &header);
    switch (header) {
    case HEADER_NULL:
        /* The NULL of a descending OrderedBlob has that type's end mark. */
        if (reader->flip && bytes_has_prefix(reader->rest, bytes_of("\xFF")))
            reader->rest = bytes_skip(reader->rest, 1);
        return read_word(reader, "", out);
    case HEADER_MINUS_INFINITY:
        return read_word(reader, "-Infinity", out);
    case HEADER_ZERO:
        return read_word(reader, "0", out);
    case HEADER_INFINITY:
        return read_word(reader, "Infinity", out);
    case HEADER_NAN:
        return read_word(reader, "NaN", out);
    case HEADER_FLOAT32:
        return read_real(reader, 4, out);
    case HEADER_FLOAT64:
        return read_real(reader, 8, out);
    case HEADER_TEXT:
        return read_text(reader, out);
    case HEADER_BLOB_VAR:
        return read_blob_var(reader, out);
    case HEADER_BLOB_COPY:
        return read_blob_copy(reader, out);
    default:
        if (header >= HEADER_INT8 && header <= HEADER_INT64)
            return read_integer(reader, (gsize)1 << (header - HEADER_INT8), out);
        if (header >= HEADER_NEGATIVE_LARGE && header <= HEADER_POSITIVE_LARGE)
            return read_numeric(reader, header, out);
        return TYPED_MISFIT;
    }
}

static TypedKind read_values(Bytes bytes, GString *out, int *evidence)
{
    g_autoptr(GString) body = g_string_new(NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    Reader reader = {.rest = bytes, .body = body};
    TypedKind kind = read_value(&reader, text);
    *evidence = reader.evidence;
    if (kind == TYPED_MISFIT || !reader.rest.length) {
        bytes_append(out, bytes_of_string(text));
        return kind;
    }
    g_string_append_c(out, '[');
    for (guint count = 1; kind != TYPED_MISFIT && count <= ORDERED_MAX_VALUES; count++) {
        json_append_decoded(out, kind, bytes_of_string(text));
        g_string_append_c(out, reader.rest.length ? ',' : ']');
        *evidence = reader.evidence;
        if (!reader.rest.length)
            return TYPED_JSON;
        kind = read_value(&reader, g_string_truncate(text, 0));
    }
    return TYPED_MISFIT;
}

TypedKind ordered_decode(Bytes bytes, const CodecOptions *options G_GNUC_UNUSED, GString *out)
{
    return read_values(bytes, out, &(int){0});
}

int ordered_recognize(const Cell *cell)
{
    g_autoptr(GString) text = g_string_new(NULL);
    int evidence = EVIDENCE_NONE;
    if (read_values(cell->value, text, &evidence) == TYPED_MISFIT)
        return EVIDENCE_AGAINST;
    return MIN(evidence, EVIDENCE_ENOUGH);
}
