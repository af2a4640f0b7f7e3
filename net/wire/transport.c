#include "net/wire/transport.h"

#include <string.h>

#include "net/error.h"

enum {
    READ_SIZE = 64 << 10,
    FRAME_HEADER = 4
};

typedef struct {
    ThriftTransportClass parent;
} TransportClass;

GType transport_get_type(void);
G_DEFINE_TYPE(Transport, transport, THRIFT_TYPE_TRANSPORT) // NOLINT(performance-no-int-to-ptr)

static gboolean fail_closed(Transport *transport)
{
    return net_fail(&transport->error, NET_ERROR_CLOSED,
                    transport->received ? "%s closed the connection in the middle of a reply"
                                        : "%s closed the connection without answering",
                    transport->endpoint->label);
}

/* Waits until the socket is ready, the deadline passes or the call is cancelled. */
static GSocket *await(Transport *transport, GIOCondition condition)
{
    GSocket *socket = g_socket_connection_get_socket(transport->connection);
    gint64 left = transport->deadline - g_get_monotonic_time();
    if (left > 0 &&
        g_socket_condition_timed_wait(socket, condition, left, transport->cancellable, NULL))
        return socket;
    if (!g_cancellable_set_error_if_cancelled(transport->cancellable, &transport->error))
        net_fail(&transport->error, NET_ERROR_TIMED_OUT,
                 "%s did not %s within %g s (--timeout allows longer)", transport->endpoint->label,
                 transport->received ? "finish its reply" : "answer", transport->endpoint->timeout);
    return NULL;
}

/* Receives from 1 to `size` bytes. 0 is a failure. */
static gsize receive(Transport *transport, char *into, gsize size)
{
    for (GSocket *socket; (socket = await(transport, G_IO_IN));) {
        g_autoptr(GError) failure = NULL;
        gssize count = g_socket_receive(socket, into, size, NULL, &failure);
        if (count > 0) {
            transport->received += (gsize)count;
            return (gsize)count;
        }
        if (!g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_WOULD_BLOCK))
            return (gsize)fail_closed(transport);
    }
    return 0;
}

static gboolean send_all(Transport *transport, Bytes bytes)
{
    for (GSocket *socket; bytes.length && (socket = await(transport, G_IO_OUT));) {
        g_autoptr(GError) failure = NULL;
        gssize count = g_socket_send(socket, bytes.data, bytes.length, NULL, &failure);
        if (count >= 0)
            bytes = bytes_skip(bytes, (gsize)count);
        else if (!g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_WOULD_BLOCK))
            return fail_closed(transport);
    }
    return bytes.length == 0;
}

static gboolean within_limit(Transport *transport, gsize more)
{
    return transport->received + more <= TRANSPORT_MAX_REPLY ||
           net_fail(&transport->error, NET_ERROR_TOO_LARGE,
                    "the reply from %s is, or claims to be, larger than %d MB",
                    transport->endpoint->label, TRANSPORT_MAX_REPLY >> 20);
}

static gboolean begin_frame(Transport *transport)
{
    char header[FRAME_HEADER];
    for (gsize have = 0; have < sizeof header;) {
        gsize count = receive(transport, header + have, sizeof header - have);
        if (!count)
            return FALSE;
        have += count;
    }
    transport->frame_left = (gsize)bytes_big_endian((Bytes){header, sizeof header}, FALSE);
    return within_limit(transport, transport->frame_left);
}

/* Adds at least one byte to the buffer. */
static gboolean fill(Transport *transport)
{
    gboolean framed = transport->endpoint->framed;
    while (framed && transport->frame_left == 0)
        if (!begin_frame(transport))
            return FALSE;

    GByteArray *buffer = transport->buffer;
    g_byte_array_remove_range(buffer, 0, (guint)transport->position);
    transport->position = 0;
    guint kept = buffer->len;
    gsize wanted = framed ? MIN(transport->frame_left, READ_SIZE) : READ_SIZE;
    g_byte_array_set_size(buffer, kept + (guint)wanted);
    gsize count = receive(transport, (char *)buffer->data + kept, wanted);
    g_byte_array_set_size(buffer, kept + (guint)count);
    if (framed)
        transport->frame_left -= count;
    return count > 0 && within_limit(transport, 0);
}

Bytes transport_pending(const Transport *transport)
{
    return bytes_skip((Bytes){(const char *)transport->buffer->data, transport->buffer->len},
                      transport->position);
}

gboolean transport_take(Transport *transport, gsize length, Bytes *bytes)
{
    *bytes = BYTES_NONE;
    if (transport->error)
        return FALSE;
    for (gsize have; (have = transport->buffer->len - transport->position) < length;)
        if (!within_limit(transport, length - have) || !fill(transport))
            return FALSE;
    *bytes = (Bytes){(const char *)transport->buffer->data + transport->position, length};
    transport->position += length;
    return TRUE;
}

void transport_disconnect(Transport *transport)
{
    g_clear_object(&transport->connection);
    g_byte_array_set_size(transport->buffer, 0);
    transport->position = 0;
    transport->frame_left = 0;
}

static gboolean send_and_wait(Transport *transport)
{
    if (!transport->connection)
        transport->connection = endpoint_connect(transport->endpoint, transport->deadline,
                                                 transport->cancellable, &transport->error);
    Bytes request = {(const char *)transport->request->data, transport->request->len};
    return transport->connection && send_all(transport, request) && fill(transport);
}

gboolean transport_exchange(Transport *transport, gboolean may_resend)
{
    if (transport->endpoint->framed) {
        guint32 length = GUINT32_TO_BE(transport->request->len);
        g_byte_array_prepend(transport->request, (const guint8 *)&length, FRAME_HEADER);
    }
    gboolean was_idle = may_resend && transport->connection;
    transport->received = 0;
    if (!send_and_wait(transport) && was_idle && transport->received == 0 &&
        net_error_is(transport->error, NET_ERROR_CLOSED)) {
        g_clear_error(&transport->error);
        transport_disconnect(transport);
        send_and_wait(transport);
    }
    g_byte_array_set_size(transport->request, 0);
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
    g_byte_array_append(((Transport *)base)->request, data, length);
    return TRUE;
}

/* A list's count costs nothing until its items arrive, so there is nothing to check. */
static gboolean allow_count(ThriftTransport *base G_GNUC_UNUSED, glong bytes G_GNUC_UNUSED,
                            GError **error G_GNUC_UNUSED)
{
    return TRUE;
}

static void finalize(GObject *object)
{
    Transport *transport = (Transport *)object;
    g_clear_object(&transport->connection);
    g_clear_error(&transport->error);
    g_byte_array_unref(transport->request);
    g_byte_array_unref(transport->buffer);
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
    transport->request = g_byte_array_new();
    transport->buffer = g_byte_array_sized_new(READ_SIZE);
}

Transport *transport_new(const Endpoint *endpoint)
{
    Transport *transport = g_object_new(transport_get_type(), NULL);
    transport->endpoint = endpoint;
    return transport;
}
