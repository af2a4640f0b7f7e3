#include "net/thrift/wire/wire.h"

#include <thrift/c_glib/protocol/thrift_binary_protocol.h>
#include <thrift/c_glib/protocol/thrift_compact_protocol.h>

static void renew_protocol(Wire *wire)
{
    gboolean compact = wire->transport->endpoint->compact;
    g_clear_object(&wire->protocol);
    wire->protocol =
        g_object_new(compact ? THRIFT_TYPE_COMPACT_PROTOCOL : THRIFT_TYPE_BINARY_PROTOCOL,
                     "transport", wire->transport, NULL);
}

Wire *wire_new(const Endpoint *endpoint)
{
    Wire *wire = g_new0(Wire, 1);
    wire->transport = transport_new(endpoint);
    wire->other_reply = g_string_new(NULL);
    renew_protocol(wire);
    return wire;
}

void wire_free(Wire *wire)
{
    g_object_unref(wire->protocol);
    g_object_unref(wire->transport);
    g_string_free(wire->other_reply, TRUE);
    g_free(wire);
}

void wire_disconnect(Wire *wire)
{
    transport_disconnect(wire->transport);
    renew_protocol(wire);
}

void wire_prepare(Wire *wire, GCancellable *cancellable)
{
    wire->transport->channel.cancellable = cancellable;
    wire->may_resend = TRUE;
    wire->deadline = 0;
}

void wire_send_once(Wire *wire)
{
    wire->may_resend = FALSE;
    /* The gateway closes an idle connection. Sending on it would look like a lost reply. */
    if (channel_is_dropped(&wire->transport->channel))
        wire_disconnect(wire);
}
