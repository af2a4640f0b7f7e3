#include "net/thrift/wire/transport.h"

#include <string.h>

#include "base/error.h"
#include "base/format.h"

enum {
    KEPT_BUFFER = 1 << 20,
    USUAL_FRAME_LIMIT = 2 << 20,
};

typedef struct {
    ThriftTransportClass parent;
} TransportClass;

GType transport_get_type(void);
G_DEFINE_TYPE(Transport, transport, THRIFT_TYPE_TRANSPORT) // NOLINT(performance-no-int-to-ptr)

static gboolean within_limit(Transport *transport, gsize more)
{
    return transport->channel.received + more <= transport->limit ||
           cluster_fail(&transport->error, ERROR_TOO_LARGE,
                        "the reply from %s is, or claims to be, larger than %zu MB",
                        transport->endpoint->label, transport->limit >> 20);
}

/* A wrapped frame can be read only as a whole. */
static gboolean fill_from_wrapped(Transport *transport)
{
    g_autoptr(GString) frame = g_string_new(NULL);
    gsize length = transport->frame_left;
    transport->frame_left = 0;
    return channel_receive_all(&transport->channel, frame, length, &transport->error) &&
           sasl_unwrap(&transport->sasl, bytes_of_string(frame), transport->buffer,
                       &transport->error);
}

/* Adds to the buffer. */
static gboolean fill(Transport *transport)
{
    Channel *channel = &transport->channel;
    gboolean framed = transport->endpoint->framed || transport->endpoint->sasl;
    if (!channel->connection)
        return channel_fail_closed(channel, &transport->error);
    while (framed && transport->frame_left == 0)
        if (!channel_receive_length(channel, &transport->frame_left, &transport->error) ||
            !within_limit(transport, transport->frame_left))
            return FALSE;

    g_string_erase(transport->buffer, 0, (gssize)transport->position);
    transport->position = 0;
    if (transport->sasl.level > SASL_AUTHENTICATION)
        return fill_from_wrapped(transport);
    gsize count = channel_receive(channel, transport->buffer,
                                  framed ? transport->frame_left : G_MAXSIZE, &transport->error);
    if (framed)
        transport->frame_left -= count;
    return count > 0 && within_limit(transport, 0);
}

Bytes transport_pending(const Transport *transport)
{
    return bytes_skip(bytes_of_string(transport->buffer), transport->position);
}

gboolean transport_await(Transport *transport, gsize length)
{
    for (gsize have; (have = transport->buffer->len - transport->position) < length;)
        if (!within_limit(transport, length - have) || !fill(transport))
            return FALSE;
    return TRUE;
}

void transport_forget_reply(Transport *transport)
{
    if (transport->buffer->allocated_len > KEPT_BUFFER) {
        g_string_free(transport->buffer, TRUE);
        transport->buffer = g_string_new(NULL);
    }
    g_string_truncate(transport->buffer, 0);
    transport->position = 0;
    transport->frame_left = 0;
    transport->limit = TRANSPORT_MAX_REPLY;
}

void transport_disconnect(Transport *transport)
{
    channel_close(&transport->channel);
    sasl_clear(&transport->sasl);
}

static gboolean post(Transport *transport)
{
    const Endpoint *endpoint = transport->endpoint;
    Channel *channel = &transport->channel;
    if (!transport->http)
        transport->http = http_new(&endpoint->access, &transport->error);
    if (!transport->http)
        return FALSE;
    g_auto(HttpCall) call = {.url = g_strdup(endpoint->url),
                             .limit = transport->limit,
                             .thrift = bytes_of_string(transport->request)};
    http_run(transport->http, &call, 1,
             (double)(channel->deadline - g_get_monotonic_time()) / G_USEC_PER_SEC,
             channel->cancellable);
    transport->negotiated = call.negotiated;
    channel->received = call.body->len;
    g_string_free(transport->buffer, TRUE);
    transport->buffer = g_steal_pointer(&call.body);
    return call_succeeded(&call.error, &transport->error);
}

static gboolean send_and_wait(Transport *transport)
{
    Channel *channel = &transport->channel;
    GError **error = &transport->error;
    gboolean sasl = transport->endpoint->sasl;
    if (!channel->connection && (!channel_open(channel, error) ||
                                 (sasl && !sasl_handshake(&transport->sasl, channel, error))))
        return FALSE;
    Bytes request = bytes_of_string(transport->request);
    g_autoptr(GString) frames = g_string_new(NULL);
    if (sasl && !sasl_wrap(&transport->sasl, request, frames, error))
        return FALSE;
    if (transport->endpoint->framed)
        channel_append_frame(frames, request);
    return channel_send(channel, frames->len ? bytes_of_string(frames) : request, error) &&
           fill(transport);
}

gboolean transport_exchange(Transport *transport, gboolean may_resend)
{
    Channel *channel = &transport->channel;
    gboolean (*send)(Transport *) = transport->endpoint->url ? post : send_and_wait;
    gboolean was_idle = channel->connection || transport->http;
    channel->received = 0;
    if (!send(transport) && may_resend && was_idle && channel->received == 0 &&
        error_is(transport->error, ERROR_CLOSED)) {
        g_clear_error(&transport->error);
        transport_disconnect(transport);
        send(transport);
    }
    if (transport->endpoint->framed && transport->request->len > USUAL_FRAME_LIMIT &&
        error_is(transport->error, ERROR_CLOSED))
        error_advise(&transport->error,
                     "the request has %s, but by default a framed gateway accepts only 2 MB; to "
                     "allow more, raise hbase.regionserver.thrift.framed.max_frame_size_in_mb",
                     format_size((gint64)transport->request->len).text);
    g_string_truncate(transport->request, 0);
    return !transport->error;
}

/* The protocol objects call these. Failures stay in the transport, so `error` is not used. */

static gint32 read_exactly(ThriftTransport *base, gpointer into, guint32 length,
                           GError **error G_GNUC_UNUSED)
{
    Bytes bytes;
    if (!transport_take((Transport *)base, length, &bytes))
        return -1;
    memcpy(into, bytes.data, length);
    return (gint32)length;
}

static gboolean write_request(ThriftTransport *base, gpointer data, const guint32 length,
                              GError **error G_GNUC_UNUSED)
{
    bytes_append(((Transport *)base)->request, (Bytes){data, length});
    return TRUE;
}

/* No memory is allocated for a list until its items arrive, so its count needs no check. */
static gboolean allow_count(ThriftTransport *base G_GNUC_UNUSED, glong bytes G_GNUC_UNUSED,
                            GError **error G_GNUC_UNUSED)
{
    return TRUE;
}

static void finalize(GObject *object)
{
    Transport *transport = (Transport *)object;
    transport_disconnect(transport);
    g_clear_pointer(&transport->http, http_free);
    g_clear_error(&transport->error);
    g_string_free(transport->request, TRUE);
    g_string_free(transport->buffer, TRUE);
    G_OBJECT_CLASS(transport_parent_class)->finalize(object);
}

static void transport_class_init(TransportClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    class->parent.read = read_exactly;
    class->parent.read_all = read_exactly;
    class->parent.write = write_request;
    class->parent.checkReadBytesAvailable = allow_count;
}

static void transport_init(Transport *transport)
{
    transport->request = g_string_new(NULL);
    transport->buffer = g_string_new(NULL);
    transport->limit = TRANSPORT_MAX_REPLY;
}

Transport *transport_new(const Endpoint *endpoint)
{
    Transport *transport = g_object_new(transport_get_type(), NULL);
    transport->endpoint = transport->channel.endpoint = endpoint;
    return transport;
}
