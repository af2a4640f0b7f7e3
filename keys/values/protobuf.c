#include "keys/values/protobuf.h"

#include <jansson.h>

#include "base/escape.h"
#include "keys/values/integers.h"
#include "keys/values/json.h"
#include "keys/values/reals.h"
#include "keys/values/text.h"

typedef enum {
    WIRE_VARINT = 0,
    WIRE_FIXED64 = 1,
    WIRE_BYTES = 2,
    WIRE_FIXED32 = 5
} WireType;

enum {
    MAX_FIELD = (1 << 29) - 1,
    FIRST_FIELDS = 3,   /* whose tags are not printable */
    USUAL_FIELD = 2047, /* the last whose tag takes two bytes */
};

typedef struct {
    guint32 number;
    WireType wire;
    guint64 varint;
    Bytes bytes; /* unless it is a varint */
} WireField;

/* Where in its message a field begins. */
typedef struct {
    guint32 number, offset;
} FieldPlace;

gboolean varint_take(Bytes *rest, guint64 *number)
{
    *number = 0;
    for (gsize i = 0; i < MIN(rest->length, VARINT_MAX_LENGTH); i++) {
        guint8 byte = (guint8)rest->data[i];
        *number |= (guint64)(byte & 0x7F) << 7 * i;
        if (byte < 0x80) {
            *rest = bytes_skip(*rest, i + 1);
            return i < 9 || byte <= 1;
        }
    }
    return FALSE;
}

static gboolean take_field(Bytes *rest, WireField *field)
{
    guint64 tag = 0;
    if (!varint_take(rest, &tag) || tag >> 3 == 0 || tag >> 3 > MAX_FIELD)
        return FALSE;
    *field = (WireField){.number = (guint32)(tag >> 3), .wire = (WireType)(tag & 7)};
    guint64 length = field->wire == WIRE_FIXED64 ? 8 : 4;
    if (field->wire == WIRE_VARINT)
        return varint_take(rest, &field->varint);
    if (field->wire == WIRE_BYTES ? !varint_take(rest, &length)
                                  : field->wire != WIRE_FIXED64 && field->wire != WIRE_FIXED32)
        return FALSE;
    field->bytes = bytes_head(*rest, length);
    *rest = bytes_skip(*rest, length);
    return field->bytes.length == length;
}

/* In big-endian order. It borrows `store`, which has room for eight bytes. */
static Cell fixed_cell(Bytes little_endian, char *store)
{
    for (gsize i = 0; i < little_endian.length; i++)
        store[i] = little_endian.data[little_endian.length - 1 - i];
    return (Cell){.value = {store, little_endian.length}};
}

/* Zero and NaN have an evidence of 1. */
static gboolean is_real(const Cell *fixed)
{
    return real_recognize(fixed) > 1;
}

/* Field numbers are small and in order, as libraries write them. A float of a usual size in one of
 * the first fields is enough alone. */
static int count_evidence(Bytes message)
{
    int evidence = EVIDENCE_NONE;
    WireField field = {0};
    for (guint32 last = 0; message.length; last = field.number) {
        if (!take_field(&message, &field) || field.number < last || field.number > USUAL_FIELD)
            return EVIDENCE_AGAINST;
        evidence = MIN(evidence + 3, EVIDENCE_ENOUGH);
        if (field.wire == WIRE_VARINT || field.wire == WIRE_BYTES || field.number > FIRST_FIELDS)
            continue;
        char store[8];
        Cell fixed = fixed_cell(field.bytes, store);
        evidence = is_real(&fixed) ? EVIDENCE_ENOUGH : evidence;
    }
    return evidence;
}

static void append_fixed(GString *out, Bytes little_endian)
{
    char store[8];
    Cell fixed = fixed_cell(little_endian, store);
    if (is_real(&fixed))
        real_decode(fixed.value, NULL, out);
    else
        integer_append(out, bytes_big_endian(fixed.value, TRUE));
}

static gboolean append_message(GString *out, Bytes message, int depth);

static void append_field(GString *out, const WireField *field, int depth)
{
    if (field->wire == WIRE_VARINT) {
        integer_append(out, (gint64)field->varint);
    } else if (field->wire != WIRE_BYTES) {
        append_fixed(out, field->bytes);
    } else if (depth == PROTOBUF_MAX_DEPTH || text_is_one_line(field->bytes) ||
               !append_message(out, field->bytes, depth + 1)) {
        g_autofree char *text = escape(field->bytes, ESCAPE_VALUE);
        json_append_decoded(out, text_is_readable(field->bytes) ? TYPED_STRING : TYPED_TEXT,
                            bytes_of(text));
    }
}

static int compare_places(gconstpointer a, gconstpointer b)
{
    return (int)((const FieldPlace *)a)->number - (int)((const FieldPlace *)b)->number;
}

/* Appends nothing if it is not a message. */
static gboolean append_message(GString *out, Bytes message, int depth)
{
    g_autoptr(GArray) list = g_array_new(FALSE, FALSE, sizeof(FieldPlace));
    WireField field = {0};
    for (Bytes rest = message; rest.length;) {
        guint32 offset = (guint32)(message.length - rest.length);
        if (!take_field(&rest, &field))
            return FALSE;
        g_array_append_vals(list, &(FieldPlace){field.number, offset}, 1);
    }
    g_array_sort(list, compare_places);
    g_string_append_c(out, '{');
    for (guint i = 0; i < list->len; i++) {
        const FieldPlace *place = &g_array_index(list, FieldPlace, i);
        gboolean is_first = i == 0 || place[-1].number != place->number;
        gboolean is_last = i + 1 == list->len || place[1].number != place->number;
        g_string_append(out, i ? "," : "");
        if (is_first) {
            integer_append(g_string_append_c(out, '"'), place->number);
            g_string_append(out, is_last ? "\":" : "\":[");
        }
        Bytes rest = bytes_skip(message, place->offset);
        take_field(&rest, &field);
        append_field(out, &field, depth);
        g_string_append(out, is_last && !is_first ? "]" : "");
    }
    g_string_append_c(out, '}');
    return TRUE;
}

TypedKind protobuf_decode(Bytes bytes, const CodecOptions *options G_GNUC_UNUSED, GString *out)
{
    return append_message(out, bytes, 1) ? TYPED_JSON : TYPED_MISFIT;
}

int protobuf_recognize(const Cell *cell)
{
    int evidence = count_evidence(cell->value);
    if (evidence == EVIDENCE_AGAINST || text_is_one_line(cell->value))
        return EVIDENCE_AGAINST;
    /* Some shorts and ints are a whole message by chance. */
    return cell->value.length == 2 ? EVIDENCE_NONE : evidence;
}

Bytes varint_write(guint64 number, char *store)
{
    gsize length = 0;
    for (; number >= 0x80; number >>= 7)
        store[length++] = (char)(number | 0x80);
    store[length++] = (char)number;
    return (Bytes){store, length};
}

static void put_varint(GString *out, guint64 number)
{
    char store[VARINT_MAX_LENGTH];
    bytes_append(out, varint_write(number, store));
}

/* A string is exact, unless its escapes stand for bytes that are not text. */
static void put_string(GString *out, const char *text)
{
    if (!text_encode(text, NULL, out) || text_is_readable(bytes_of_string(out)))
        g_string_assign(out, text);
}

static gboolean put_message(GString *out, json_t *object);

static gboolean put_field(GString *out, guint64 number, json_t *value)
{
    if (json_is_integer(value)) {
        put_varint(out, number << 3 | WIRE_VARINT);
        put_varint(out, (guint64)json_integer_value(value));
        return TRUE;
    }
    if (json_is_real(value)) {
        guint64 bits = (DoubleBits){.real = json_real_value(value)}.bits;
        put_varint(out, number << 3 | WIRE_FIXED64);
        integer_append_bytes(out, GUINT64_SWAP_LE_BE(bits), sizeof bits);
        return TRUE;
    }
    g_autoptr(GString) inner = g_string_new(NULL);
    if (json_is_string(value))
        put_string(inner, json_string_value(value));
    else if (!put_message(inner, value))
        return FALSE;
    put_varint(out, number << 3 | WIRE_BYTES);
    put_varint(out, inner->len);
    bytes_append(out, bytes_of_string(inner));
    return TRUE;
}

static gboolean put_message(GString *out, json_t *object)
{
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(object, name, value)
    {
        guint64 number = 0;
        gboolean repeats = json_is_array(value);
        if (!g_ascii_string_to_unsigned(name, 10, 1, MAX_FIELD, &number, NULL))
            return FALSE;
        for (gsize i = 0; i < (repeats ? json_array_size(value) : 1); i++)
            if (!put_field(out, number, repeats ? json_array_get(value, i) : value))
                return FALSE;
    }
    return json_is_object(object);
}

gboolean protobuf_encode(const char *text, const CodecOptions *options G_GNUC_UNUSED, GString *out)
{
    json_auto_t *object = json_loads(text, 0, NULL);
    return put_message(out, object);
}
