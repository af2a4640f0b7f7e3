#include "net/thrift/wire/call.h"

#include <string.h>

#include "base/error.h"
#include "base/escape.h"
#include "net/shared/stack_trace.h"

enum {
    UNKNOWN_METHOD = 1, /* a TApplicationException's type */
};

static void fail_not_thrift(Wire *wire)
{
    bytes_append(g_string_truncate(wire->other_reply, 0),
                 bytes_head(transport_pending(wire->transport), 512));
    cluster_fail(&wire->transport->error, ERROR_FOREIGN, "the reply from %s is not Thrift",
                 wire->transport->endpoint->label);
}

static ThriftMessageType read_header(Wire *wire)
{
    gboolean compact = wire->transport->endpoint->compact;
    if (!bytes_has_prefix(transport_pending(wire->transport), bytes_of(compact ? "\x82" : "\x80")))
        fail_not_thrift(wire);
    Bytes head;
    if (!transport_take(wire->transport, compact ? 2 : 4, &head))
        return T_REPLY;
    guint8 version = (guint8)head.data[1] & (compact ? 0x1F : 0xFF);
    guint8 type = compact ? (guint8)head.data[1] >> 5 : (guint8)head.data[3];

    gint32 sequence = compact ? (gint32)wire_varint(wire) : 0;
    gboolean same_name = bytes_equal(wire_bytes(wire), bytes_of(wire->method));
    if (!compact)
        sequence = wire_i32(wire);
    if (version != 1 || (type != T_REPLY && type != T_EXCEPTION))
        wire_malformed(wire, "its header is not that of a reply");
    else if (!same_name || sequence != wire->sequence)
        wire_malformed(wire, "it answers another call");
    return type;
}

/* The gateway's own canRetry is missing before HBase 2.3.6, and is true even for a bad filter. */
static gboolean is_temporary(const char *exception)
{
    static const char *const signs[] = {
        "Failed after attempts", "RetriesExhausted", "NotServingRegion",    "RegionMoved",
        "RegionOpening",         "RegionTooBusy",    "RegionServerStopped", "ServerNotRunningYet",
        "CallQueueTooBig",       "CallTimeout",      "callTimeout",         "ConnectException",
        "ConnectionClosed",      "UnknownScanner",   "ScannerReset",        "OutOfOrderScannerNext",
        "scanner ID is invalid", "Throttling"};
    for (gsize i = 0; i < G_N_ELEMENTS(signs); i++)
        if (strstr(exception, signs[i]))
            return TRUE;
    return FALSE;
}

/* HBase's exceptions and Thrift's own both have their text in field 1. */
static void read_exception(Wire *wire, gboolean from_hbase)
{
    const Endpoint *endpoint = wire->transport->endpoint;
    g_autofree char *whole = NULL;
    g_autofree char *text = NULL;
    gint32 type = 0;
    for (WireStruct fields = wire_struct(wire); wire_next(wire, &fields);) {
        if (!text && wire_field(&fields, 1, T_STRING)) {
            Bytes message = wire_bytes(wire);
            whole = escape(bytes_head(message, STACK_TRACE_MAX), ESCAPE_MESSAGE);
            access_scrub(&endpoint->access, whole);
            text = endpoint->verbose ? g_strdup(whole) : stack_trace_summarise(whole);
        } else if (wire_field(&fields, 2, T_I32)) {
            type = wire_i32(wire);
        }
    }
    /* A gateway that gives up on a quota names it only further down. */
    const char *quota =
        whole && !endpoint->verbose ? strstr(whole, "RpcThrottlingException") : NULL;
    if (quota) {
        g_free(text);
        text = stack_trace_summarise(quota);
    }
    const char *reason = text ? text : "it gave no reason";
    if (from_hbase && whole && strstr(reason, "AccessDenied"))
        cluster_fail(
            &wire->exception, ERROR_FORBIDDEN,
            "HBase denied access: %s; an administrator can allow it with `grant` in hbase shell",
            strstr(reason, "AccessDenied"));
    else if (from_hbase && whole && strstr(whole, "NoSuchColumnFamily"))
        cluster_fail(&wire->exception, ERROR_NO_FAMILY, "HBase refused the request: %s", reason);
    else if (from_hbase && whole && is_temporary(whole))
        cluster_fail(&wire->exception, ERROR_UNAVAILABLE, "HBase cannot serve the request now: %s",
                     reason);
    else if (from_hbase)
        cluster_fail(&wire->exception, ERROR_REFUSED, "HBase refused the request: %s", reason);
    else if (type == UNKNOWN_METHOD)
        cluster_fail(&wire->exception, ERROR_UNKNOWN_METHOD, "the gateway at %s has no call %s",
                     endpoint->label, wire->method);
    else
        cluster_fail(&wire->exception, ERROR_INTERNAL,
                     "the gateway at %s failed, and its log has the cause: %s", endpoint->label,
                     reason);
}

void wire_limit_reply(Wire *wire, gsize bytes)
{
    wire->transport->limit = bytes ? bytes : TRANSPORT_MAX_REPLY;
}

gboolean wire_call(Wire *wire, ThriftType result_type)
{
    Transport *transport = wire->transport;
    wire_close_struct(wire);
    transport->channel.deadline =
        wire->deadline ? wire->deadline : endpoint_deadline(transport->endpoint);
    gboolean may_resend = wire->may_resend;
    wire->may_resend = FALSE;
    if (!transport_exchange(transport, may_resend))
        return FALSE;
    if (read_header(wire) == T_EXCEPTION) {
        read_exception(wire, FALSE);
        return FALSE;
    }

    /* Field 0 is the result, and the others are the exceptions that the call declares. */
    wire->result = wire_struct(wire);
    while ((wire->in_result = wire_next(wire, &wire->result))) {
        if (wire_field(&wire->result, 0, result_type))
            return TRUE;
        if (wire->result.id > 0 && wire_field(&wire->result, wire->result.id, T_STRUCT))
            read_exception(wire, TRUE);
    }
    /* If this were read as an empty list, it would look like the end of a scan. */
    if (result_type != T_VOID && !wire->exception)
        wire_malformed(wire, "it has no result");
    return FALSE;
}

gboolean wire_end(Wire *wire, GError **error)
{
    Transport *transport = wire->transport;
    while (wire->in_result)
        wire->in_result = wire_next(wire, &wire->result);
    if (transport_pending(transport).length || transport->frame_left)
        wire_malformed(wire, "bytes follow its end");
    transport_forget_reply(transport);
    if (!transport->error)
        return call_succeeded(&wire->exception, error);
    g_clear_error(&wire->exception);
    wire_disconnect(wire);
    return call_succeeded(&transport->error, error);
}

guint32 wire_call_list(Wire *wire, ThriftType item_type)
{
    return wire_call(wire, T_LIST) ? wire_list(wire, item_type) : 0;
}

gboolean wire_call_void(Wire *wire, GError **error)
{
    wire_call(wire, T_VOID);
    return wire_end(wire, error);
}
