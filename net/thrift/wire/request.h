/* Writes a Thrift call. It goes to a buffer, so nothing here can fail. */
#pragma once

#include "net/thrift/wire/wire.h"

/* An `id` of WIRE_ITEM writes an item of a list. */
enum {
    WIRE_ITEM = 0
};
void wire_begin(Wire *wire, const char *method);
void wire_put_bytes(Wire *wire, gint16 id, Bytes bytes);
void wire_put_i32(Wire *wire, gint16 id, gint32 number);
void wire_put_i64(Wire *wire, gint16 id, gint64 number);
void wire_put_bool(Wire *wire, gint16 id, gboolean value);
void wire_put_list(Wire *wire, gint16 id, ThriftType item_type, guint count);
/* Of strings. Each key and value follows as an item. */
void wire_put_map(Wire *wire, gint16 id, guint count);
void wire_open_struct(Wire *wire, gint16 id);
void wire_close_struct(Wire *wire);
