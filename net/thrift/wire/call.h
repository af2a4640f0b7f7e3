/* Sends a Thrift call and reads its result or exception.
 *
 *     wire_begin(wire, "isTableEnabled");
 *     wire_put_bytes(wire, 1, table);
 *     if (wire_call(wire, T_BOOL))
 *         enabled = wire_bool(wire);
 *     return wire_end(wire, error);
 *
 * The first failure is kept until wire_end reports it. Reads after it give zeros, and loops stop.
 */
#pragma once

#include "net/thrift/wire/reply.h"
#include "net/thrift/wire/request.h"

/* For this call alone; 0 leaves the usual limit. */
void wire_limit_reply(Wire *wire, gsize bytes);
/* Sends the call. TRUE if a result of this type is next, which the caller must then read. */
gboolean wire_call(Wire *wire, ThriftType result_type);
gboolean wire_end(Wire *wire, GError **error);
/* As wire_call and wire_list, for a call that returns a list. 0 after a failure. */
guint32 wire_call_list(Wire *wire, ThriftType item_type);
/* As wire_call and wire_end, for a call that returns nothing. */
gboolean wire_call_void(Wire *wire, GError **error);
