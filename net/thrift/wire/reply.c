#include "net/thrift/wire/reply.h"

#include "base/error.h"

/* HBase's deepest reply nests five levels. */
enum {
    MAX_DEPTH = 32
};

static gboolean wire_ok(const Wire *wire)
{
    return !wire->transport->error;
}

void wire_malformed(Wire *wire, const char *problem)
{
    cluster_fail(&wire->transport->error, ERROR_MALFORMED, "%s sent a malformed reply to %s: %s",
                 wire->transport->endpoint->label, wire->method, problem);
}

/* Takes what a protocol object returned. */
static gboolean check(Wire *wire, gint32 result)
{
    if (result < 0)
        wire_malformed(wire, "a type, number or count is invalid");
    return wire_ok(wire);
}

/* In the binary protocol, numbers and field headers are plain big-endian bytes. They are read here,
 * since going through the protocol object for each took half of an export's time. */
static gboolean is_binary(const Wire *wire)
{
    return !wire->transport->endpoint->compact;
}

/* 0 after a failure. */
static inline guint64 take_number(const Wire *wire, gsize size)
{
    Bytes bytes;
    guint64 number = 0;
    if (!transport_take(wire->transport, size, &bytes))
        return 0;
    for (gsize i = 0; i < size; i++)
        number = number << 8 | (guint8)bytes.data[i];
    return number;
}

gint32 wire_i32(Wire *wire)
{
    if (is_binary(wire))
        return (gint32)take_number(wire, sizeof(gint32));
    gint32 number = 0;
    return check(wire, thrift_protocol_read_i32(wire->protocol, &number, NULL)) ? number : 0;
}

gint64 wire_i64(Wire *wire)
{
    if (is_binary(wire))
        return (gint64)take_number(wire, sizeof(gint64));
    gint64 number = 0;
    return check(wire, thrift_protocol_read_i64(wire->protocol, &number, NULL)) ? number : 0;
}

gboolean wire_bool(Wire *wire)
{
    gboolean value = FALSE;
    return check(wire, thrift_protocol_read_bool(wire->protocol, &value, NULL)) && value;
}

guint32 wire_varint(Wire *wire)
{
    guint32 number = 0;
    Bytes byte;
    for (guint shift = 0; shift < 32 && transport_take(wire->transport, 1, &byte); shift += 7) {
        number |= (guint32)((guint8)byte.data[0] & 0x7F) << shift;
        if ((guint8)byte.data[0] < 0x80)
            return number;
    }
    wire_malformed(wire, "a length does not end");
    return 0;
}

Bytes wire_bytes(Wire *wire)
{
    guint32 length = is_binary(wire) ? (guint32)wire_i32(wire) : wire_varint(wire);
    Bytes bytes;
    if (length > G_MAXINT32)
        wire_malformed(wire, "a length is negative");
    transport_take(wire->transport, length, &bytes);
    return bytes;
}

/* Reads a container's header into `types`: a list's one item type, or a map's two. */
static guint32 container(Wire *wire, gboolean is_map, ThriftType types[2])
{
    guint32 count = 0;
    gint32 result =
        is_map ? thrift_protocol_read_map_begin(wire->protocol, &types[0], &types[1], &count, NULL)
               : thrift_protocol_read_list_begin(wire->protocol, &types[0], &count, NULL);
    return check(wire, result) ? count : 0;
}

guint32 wire_map(Wire *wire, ThriftType key_type, ThriftType value_type)
{
    ThriftType types[2] = {T_STOP, T_STOP};
    guint32 count = container(wire, value_type != T_STOP, types);
    if (count && (types[0] != key_type || types[1] != value_type))
        wire_malformed(wire, "a list holds the wrong type");
    return count;
}

guint32 wire_list(Wire *wire, ThriftType item_type)
{
    return wire_map(wire, item_type, T_STOP);
}

gboolean wire_more(const Wire *wire, guint32 *count)
{
    return wire_ok(wire) && (*count)-- > 0;
}

static void skip(Wire *wire, ThriftType type);

static void skip_container(Wire *wire, gboolean is_map)
{
    ThriftType types[2] = {T_STOP, T_STOP};
    for (guint32 count = container(wire, is_map, types); wire_more(wire, &count);) {
        skip(wire, types[0]);
        if (is_map)
            skip(wire, types[1]);
    }
}

static void skip(Wire *wire, ThriftType type)
{
    if (++wire->depth > MAX_DEPTH) {
        wire_malformed(wire, "it is nested too deeply");
    } else if (type == T_STRING) {
        wire_bytes(wire);
    } else if (type == T_STRUCT) {
        for (WireStruct fields = wire_struct(wire); wire_next(wire, &fields);)
            continue;
    } else if (type == T_LIST || type == T_SET || type == T_MAP) {
        skip_container(wire, type == T_MAP);
    } else if (is_binary(wire) && (type == T_BOOL || type == T_BYTE)) {
        take_number(wire, 1);
    } else if (type == T_BOOL || type == T_BYTE || type == T_I16 || type == T_I32 ||
               type == T_I64 || type == T_DOUBLE) {
        check(wire, thrift_protocol_skip(wire->protocol, type, NULL));
    } else {
        wire_malformed(wire, "a value has an unknown type");
    }
    wire->depth--;
}

WireStruct wire_struct(Wire *wire)
{
    char *name = NULL;
    if (!is_binary(wire))
        thrift_protocol_read_struct_begin(wire->protocol, &name, NULL);
    return (WireStruct){0};
}

gboolean wire_next(Wire *wire, WireStruct *fields)
{
    char *name = NULL;
    if (fields->untaken)
        skip(wire, fields->type);
    if (is_binary(wire)) {
        fields->type = (ThriftType)take_number(wire, 1);
        fields->id = (gint16)(fields->type == T_STOP ? 0 : take_number(wire, sizeof fields->id));
        return fields->untaken = fields->type != T_STOP && wire_ok(wire);
    }
    fields->untaken = wire_ok(wire) &&
                      check(wire, thrift_protocol_read_field_begin(
                                      wire->protocol, &name, &fields->type, &fields->id, NULL)) &&
                      fields->type != T_STOP;
    if (!fields->untaken)
        thrift_protocol_read_struct_end(wire->protocol, NULL);
    return fields->untaken;
}

gboolean wire_field(WireStruct *fields, gint16 id, ThriftType type)
{
    if (fields->id != id || fields->type != type)
        return FALSE;
    fields->untaken = FALSE;
    return TRUE;
}
