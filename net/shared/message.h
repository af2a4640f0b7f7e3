/* The protocol buffers of hbase.proto, and what is needed to build and read them. */
#pragma once

#include <hbase.pb-c.h>

#include "base/bytes.h"
#include "base/calendar.h"

/* Begins a message's initializer: Pb__Get get = {PB(get), .row = ...}. */
#define PB(name) .base = PROTOBUF_C_MESSAGE_INIT(&pb__##name##__descriptor)

ProtobufCBinaryData bytes_to_pb(Bytes bytes);
Bytes bytes_of_pb(ProtobufCBinaryData data);

void message_append(GString *out, const ProtobufCMessage *message);
/* The result lives in `arena`. */
ProtobufCBinaryData message_pack(GStringChunk *arena, const ProtobufCMessage *message);

/* NULL if it is malformed, or would take too much memory. The caller owns the result. */
ProtobufCMessage *message_unpack(const ProtobufCMessageDescriptor *type, Bytes bytes);
/* The same for a message that HBase has stored, which begins with "PBUF". */
ProtobufCMessage *message_unpack_stored(const ProtobufCMessageDescriptor *type, Bytes bytes);
void message_free(ProtobufCMessage *message);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProtobufCMessage, message_free)

/* From NAMESPACE:NAME or NAME, which it borrows. */
Pb__TableName table_name_to_pb(const char *table);
/* It borrows the region's full name. */
Pb__RegionSpecifier region_name_to_pb(Bytes name);

Pb__TimeRange time_range_to_pb(Span written);

/* From FAMILY:QUALIFIER, or FAMILY for all its columns, which it borrows. The caller frees it. */
Pb__Column *column_to_pb(Bytes column);
