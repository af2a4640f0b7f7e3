/* Reads the values in a Thrift reply. The library reads numbers and headers. Strings, counts and
 * skipped fields are checked here, because the library trusts the lengths that the server sends. */
#pragma once

#include "net/thrift/wire/wire.h"

void wire_malformed(Wire *wire, const char *problem);

/* for (WireStruct s = wire_struct(wire); wire_next(wire, &s);) if (wire_field(&s, 1, T_I32)) ...
 * The loop must run to its end. */
WireStruct wire_struct(Wire *wire);
gboolean wire_next(Wire *wire, WireStruct *fields);
gboolean wire_field(WireStruct *fields, gint16 id, ThriftType type);

/* The count that the server states. Loop with wire_more, and never allocate by it. */
guint32 wire_list(Wire *wire, ThriftType item_type);
guint32 wire_map(Wire *wire, ThriftType key_type, ThriftType value_type);
gboolean wire_more(const Wire *wire, guint32 *count);

/* Valid until the next read. */
Bytes wire_bytes(Wire *wire);
gint32 wire_i32(Wire *wire);
gint64 wire_i64(Wire *wire);
gboolean wire_bool(Wire *wire);
/* The compact protocol's plain varint, for which the library has no public function. */
guint32 wire_varint(Wire *wire);
