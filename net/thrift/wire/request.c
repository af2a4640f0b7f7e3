#include "net/thrift/wire/request.h"

static void put_header(Wire *wire, gint16 id, ThriftType type)
{
    if (id != WIRE_ITEM)
        thrift_protocol_write_field_begin(wire->protocol, "", type, id, NULL);
}

void wire_begin(Wire *wire, const char *method)
{
    wire->method = method;
    wire->sequence = wire->sequence % G_MAXINT32 + 1;
    thrift_protocol_write_message_begin(wire->protocol, method, T_CALL, wire->sequence, NULL);
    wire_open_struct(wire, WIRE_ITEM);
}

void wire_put_bytes(Wire *wire, gint16 id, Bytes bytes)
{
    put_header(wire, id, T_STRING);
    thrift_protocol_write_binary(wire->protocol, (gpointer)bytes.data, (guint32)bytes.length, NULL);
}

void wire_put_i32(Wire *wire, gint16 id, gint32 number)
{
    put_header(wire, id, T_I32);
    thrift_protocol_write_i32(wire->protocol, number, NULL);
}

void wire_put_i64(Wire *wire, gint16 id, gint64 number)
{
    put_header(wire, id, T_I64);
    thrift_protocol_write_i64(wire->protocol, number, NULL);
}

void wire_put_bool(Wire *wire, gint16 id, gboolean value)
{
    put_header(wire, id, T_BOOL);
    thrift_protocol_write_bool(wire->protocol, value, NULL);
}

void wire_put_list(Wire *wire, gint16 id, ThriftType item_type, guint count)
{
    put_header(wire, id, T_LIST);
    thrift_protocol_write_list_begin(wire->protocol, item_type, count, NULL);
}

void wire_put_map(Wire *wire, gint16 id, guint count)
{
    put_header(wire, id, T_MAP);
    thrift_protocol_write_map_begin(wire->protocol, T_STRING, T_STRING, count, NULL);
}

void wire_open_struct(Wire *wire, gint16 id)
{
    put_header(wire, id, T_STRUCT);
    thrift_protocol_write_struct_begin(wire->protocol, "", NULL);
}

void wire_close_struct(Wire *wire)
{
    thrift_protocol_write_field_stop(wire->protocol, NULL);
    thrift_protocol_write_struct_end(wire->protocol, NULL);
}
