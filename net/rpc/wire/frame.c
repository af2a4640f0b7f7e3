#include "net/rpc/wire/frame.h"

#include <string.h>

#include "base/error.h"
#include "net/rpc/wire/exception.h"

/* A server decides from this version what its client can do. */
enum {
    CLIENT_MAJOR = 2,
    CLIENT_MINOR = 6
};

static const char *const SERVICE_NAMES[SERVICE_COUNT] = {
    [SERVICE_CLIENT] = "ClientService",
    [SERVICE_ADMIN] = "AdminService",
    [SERVICE_MASTER] = "MasterService",
    [SERVICE_REGISTRY] = "ClientMetaService",
};

void reply_clear(Reply *reply)
{
    if (reply->frame)
        g_string_free(reply->frame, TRUE);
    g_clear_pointer(&reply->message, message_free);
    *reply = (Reply){0};
}

/* Leaves room for the length, and returns where the frame begins. */
static gsize begin_frame(GString *out)
{
    return g_string_set_size(out, out->len + sizeof(guint32))->len;
}

static void end_frame(GString *out, gsize start)
{
    guint32 length = GUINT32_TO_BE((guint32)(out->len - start));
    memcpy(out->str + start - sizeof length, &length, sizeof length);
}

static void append_with_length(GString *out, const ProtobufCMessage *message)
{
    gsize length = protobuf_c_message_get_packed_size(message);
    for (; length >= 0x80; length >>= 7)
        g_string_append_c(out, (char)(length | 0x80));
    message_append(g_string_append_c(out, (char)length), message);
}

void frame_append_greeting(GString *out, Service service, const char *user)
{
    char *none = (char *)"";
    Pb__UserInformation who = {PB(user_information), .effective_user = (char *)user};
    Pb__VersionInfo version = {PB(version_info),
                               .version = (char *)"2.6.0-rowscope-" ROWSCOPE_VERSION,
                               .url = none,
                               .revision = none,
                               .user = none,
                               .date = none,
                               .src_checksum = none,
                               .version_major = CLIENT_MAJOR,
                               .version_minor = CLIENT_MINOR};
    Pb__ConnectionHeader header = {
        PB(connection_header), .user_info = user ? &who : NULL,
        .service_name = (char *)SERVICE_NAMES[service], .version_info = &version,
        .cell_block_codec_class = (char *)"org.apache.hadoop.hbase.codec.KeyValueCodec"};
    gsize start = begin_frame(out);
    message_append(out, &header.base);
    end_frame(out, start);
}

void frame_append_call(GString *out, const RpcCall *call, guint32 id, guint32 milliseconds)
{
    const Pb__Empty empty = {PB(empty)};
    Pb__CellBlockMeta block = {PB(cell_block_meta), .has_length = TRUE,
                               .length = (guint32)call->cells.length};
    Pb__RequestHeader header = {PB(request_header),
                                .call_id = id,
                                .method_name = (char *)call->method,
                                .request_param = TRUE,
                                .cell_block_meta = block.length ? &block : NULL,
                                .timeout = milliseconds};
    gsize start = begin_frame(out);
    append_with_length(out, &header.base);
    append_with_length(out, call->request ? call->request : &empty.base);
    bytes_append(out, call->cells);
    end_frame(out, start);
}

/* A message that follows its length, which is a varint. */
static ProtobufCMessage *take_message(Bytes *input, const ProtobufCMessageDescriptor *type)
{
    guint64 length = 0;
    for (guint shift = 0; shift < 35 && input->length; shift += 7) {
        guint8 byte = (guint8)input->data[0];
        *input = bytes_skip(*input, 1);
        length |= (guint64)(byte & 0x7F) << shift;
        if (byte < 0x80 && length <= input->length) {
            Bytes message = bytes_head(*input, length);
            *input = bytes_skip(*input, length);
            return message_unpack(type, message);
        }
        if (byte < 0x80)
            break;
    }
    return NULL;
}

gboolean frame_fail_malformed(const char *server, const char *problem, GError **error)
{
    return cluster_fail(error, ERROR_MALFORMED, "the reply from %s is malformed: %s", server,
                        problem);
}

gboolean frame_read_reply(Reply *reply, const RpcCall *call, guint32 id, const Endpoint *server,
                          gboolean *in_step, GError **error)
{
    Bytes input = bytes_of_string(reply->frame);
    g_autoptr(ProtobufCMessage) first = take_message(&input, &pb__response_header__descriptor);
    const Pb__ResponseHeader *header = (Pb__ResponseHeader *)first;
    *in_step = header && header->call_id == id;
    if (!header)
        return frame_fail_malformed(server->label, "its header cannot be read", error);
    /* A server that refuses the whole connection says why under another number. */
    if (header->exception)
        return exception_fail(&(Exception){bytes_of_pb(header->exception->exception_class_name),
                                           bytes_of_pb(header->exception->stack_trace),
                                           header->exception->do_not_retry || !*in_step},
                              server, error);
    if (!*in_step)
        return frame_fail_malformed(server->label, "it answers another call", error);
    reply->message = take_message(&input, call->answer);
    reply->cells = input;
    if (!reply->message)
        return frame_fail_malformed(server->label, "its message cannot be read", error);
    return input.length == (header->cell_block_meta ? header->cell_block_meta->length : 0) ||
           frame_fail_malformed(server->label, "its cells have the wrong length", error);
}
