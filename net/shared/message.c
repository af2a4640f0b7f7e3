#include "net/shared/message.h"

#include <string.h>

#include "keys/row.h"

enum {
    /* A message of many tiny fields takes far more memory than its own length. */
    MAX_UNPACKED = 128 << 20,
    ALLOCATION_OVERHEAD = 16,
};

typedef struct {
    Pb__Column message;
    ProtobufCBinaryData qualifier;
} OneColumn;

ProtobufCBinaryData bytes_to_pb(Bytes bytes)
{
    return (ProtobufCBinaryData){bytes.length, (guint8 *)(bytes.length ? bytes.data : "")};
}

Bytes bytes_of_pb(ProtobufCBinaryData data)
{
    return (Bytes){(const char *)data.data, data.len};
}

void message_append(GString *out, const ProtobufCMessage *message)
{
    gsize start = out->len;
    g_string_set_size(out, start + protobuf_c_message_get_packed_size(message));
    protobuf_c_message_pack(message, (guint8 *)out->str + start);
}

ProtobufCBinaryData message_pack(GStringChunk *arena, const ProtobufCMessage *message)
{
    g_autoptr(GString) packed = g_string_new(NULL);
    message_append(packed, message);
    return bytes_to_pb(bytes_copy(arena, bytes_of_string(packed)));
}

static void *allocate(void *data, size_t size)
{
    gsize *used = data;
    *used += MIN(size, MAX_UNPACKED) + ALLOCATION_OVERHEAD;
    return *used <= MAX_UNPACKED ? g_malloc(MAX(size, 1)) : NULL;
}

static void release(void *data G_GNUC_UNUSED, void *memory)
{
    g_free(memory);
}

ProtobufCMessage *message_unpack(const ProtobufCMessageDescriptor *type, Bytes bytes)
{
    gsize used = 0;
    ProtobufCAllocator allocator = {allocate, release, &used};
    return protobuf_c_message_unpack(type, &allocator, bytes.length, bytes_to_pb(bytes).data);
}

ProtobufCMessage *message_unpack_stored(const ProtobufCMessageDescriptor *type, Bytes bytes)
{
    Bytes magic = bytes_of("PBUF");
    return bytes_has_prefix(bytes, magic) ? message_unpack(type, bytes_skip(bytes, magic.length))
                                          : NULL;
}

void message_free(ProtobufCMessage *message)
{
    protobuf_c_message_free_unpacked(message, &(ProtobufCAllocator){.free = release});
}

Pb__TableName table_name_to_pb(const char *table)
{
    const char *colon = strchr(table, ':');
    Bytes space = colon ? (Bytes){table, (gsize)(colon - table)} : bytes_of("default");
    return (Pb__TableName){PB(table_name), .namespace_ = bytes_to_pb(space),
                           .qualifier = bytes_to_pb(bytes_of(colon ? colon + 1 : table))};
}

Pb__RegionSpecifier region_name_to_pb(Bytes name)
{
    return (Pb__RegionSpecifier){PB(region_specifier), .value = bytes_to_pb(name),
                                 .type = PB__REGION_SPECIFIER__REGION_SPECIFIER_TYPE__REGION_NAME};
}

/* HBase accepts several messages for one family. */
Pb__TimeRange time_range_to_pb(Span written)
{
    return (Pb__TimeRange){PB(time_range), .from = (guint64)written.first,
                           .to = (guint64)MIN(written.last, G_MAXINT64 - 1) + 1};
}

Pb__Column *column_to_pb(Bytes column)
{
    Bytes family = cell_family(&(Cell){.column = column});
    OneColumn *one = g_new(OneColumn, 1);
    one->qualifier = bytes_to_pb(bytes_skip(column, family.length + 1));
    one->message =
        (Pb__Column){PB(column), .family = bytes_to_pb(family),
                     .n_qualifier = family.length < column.length, .qualifier = &one->qualifier};
    return &one->message;
}
