#include "net/transport/channel.h"

#include "base/error.h"
#include "net/transport/tls.h"

enum {
    READ_SIZE = 64 << 10
};

gboolean channel_open(Channel *channel, GError **error)
{
    if (!channel->endpoint->host)
        return channel_fail_closed(channel, error);
    channel->connection =
        endpoint_connect(channel->endpoint, channel->deadline, channel->cancellable, error);
    return channel->connection != NULL;
}

gboolean channel_start_tls(Channel *channel, GError **error)
{
    channel->tls = tls_start(channel->connection, channel->endpoint, channel->deadline,
                             channel->cancellable, error);
    return channel->tls != NULL;
}

void channel_close(Channel *channel)
{
    /* Otherwise TLS could wait, with no deadline, to send its last message. */
    if (channel->tls)
        g_socket_shutdown(g_socket_connection_get_socket(channel->connection), TRUE, TRUE, NULL);
    g_clear_object(&channel->tls);
    g_clear_object(&channel->connection);
}

gboolean channel_is_dropped(const Channel *channel)
{
    return channel->connection &&
           g_socket_condition_check(g_socket_connection_get_socket(channel->connection), G_IO_IN);
}

gboolean channel_fail_closed(const Channel *channel, GError **error)
{
    return cluster_fail(error, ERROR_CLOSED,
                        channel->received ? "%s closed the connection in the middle of a reply"
                                          : "%s closed the connection without answering",
                        channel->endpoint->label);
}

/* Waits until the socket is ready, the deadline passes or the call is cancelled. With no
 * `condition`, it only checks the last two. */
static gboolean await(const Channel *channel, GIOCondition condition, GError **error)
{
    GSocket *socket = g_socket_connection_get_socket(channel->connection);
    gint64 left = channel->deadline - g_get_monotonic_time();
    if (left > 0 && !g_cancellable_is_cancelled(channel->cancellable) &&
        (!condition ||
         g_socket_condition_timed_wait(socket, condition, left, channel->cancellable, NULL)))
        return TRUE;
    if (!g_cancellable_set_error_if_cancelled(channel->cancellable, error))
        cluster_fail(error, ERROR_TIMED_OUT,
                     "%s did not %s within %g s (to wait longer, raise --timeout)",
                     channel->endpoint->label, channel->received ? "finish its reply" : "answer",
                     channel->endpoint->timeout);
    return FALSE;
}

static GIOStream *stream_of(const Channel *channel)
{
    return channel->tls ? channel->tls : G_IO_STREAM(channel->connection);
}

gboolean channel_send(Channel *channel, Bytes bytes, GError **error)
{
    GPollableOutputStream *stream =
        G_POLLABLE_OUTPUT_STREAM(g_io_stream_get_output_stream(stream_of(channel)));
    while (bytes.length && await(channel, G_IO_OUT, error)) {
        g_autoptr(GError) failure = NULL;
        gssize count = g_pollable_output_stream_write_nonblocking(stream, bytes.data, bytes.length,
                                                                  NULL, &failure);
        if (count >= 0)
            bytes = bytes_skip(bytes, (gsize)count);
        else if (!g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_WOULD_BLOCK))
            return channel_fail_closed(channel, error);
    }
    return bytes.length == 0;
}

gsize channel_receive(Channel *channel, GString *into, gsize most, GError **error)
{
    GPollableInputStream *stream =
        G_POLLABLE_INPUT_STREAM(g_io_stream_get_input_stream(stream_of(channel)));
    gsize kept = into->len;
    most = MIN(most, READ_SIZE);
    /* TLS may hold bytes that it has already read, so it is asked before the socket is. */
    for (GIOCondition wanted = channel->tls ? 0 : G_IO_IN; await(channel, wanted, error);
         wanted = G_IO_IN) {
        g_autoptr(GError) failure = NULL;
        gssize count = g_pollable_input_stream_read_nonblocking(
            stream, g_string_set_size(into, kept + most)->str + kept, most, NULL, &failure);
        g_string_truncate(into, kept + (gsize)MAX(count, 0));
        if (count > 0) {
            channel->received += (gsize)count;
            return (gsize)count;
        }
        if (!g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_WOULD_BLOCK))
            return (gsize)channel_fail_closed(channel, error);
    }
    return 0;
}

gboolean channel_receive_all(Channel *channel, GString *into, gsize count, GError **error)
{
    for (gsize end = into->len + count; into->len < end;)
        if (!channel_receive(channel, into, end - into->len, error))
            return FALSE;
    return TRUE;
}

gboolean channel_receive_length(Channel *channel, gsize *length, GError **error)
{
    g_autoptr(GString) header = g_string_new(NULL);
    gboolean whole = channel_receive_all(channel, header, sizeof(guint32), error);
    *length = (gsize)bytes_big_endian(bytes_of_string(header), FALSE);
    return whole;
}

void channel_append_frame(GString *out, Bytes payload)
{
    guint32 length = GUINT32_TO_BE((guint32)payload.length);
    bytes_append(out, (Bytes){(const char *)&length, sizeof length});
    bytes_append(out, payload);
}
