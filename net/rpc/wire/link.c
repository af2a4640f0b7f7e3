#include "net/rpc/wire/link.h"

#include "base/error.h"
#include "base/format.h"
#include "net/rpc/wire/login.h"

enum {
    USUAL_REPLY = 4 << 20, /* for a longer one, memory is taken only as it arrives */
    WRAPPING_BYTES = 1024, /* more than Kerberos adds to a message */
};

struct Link {
    Channel channel;
    Service service;
    Security *security;
    Sasl sasl;
    guint32 last_id;
    gboolean has_answered;
};

Link *link_new(const Endpoint *server, Service service, Security *security)
{
    Link *link = g_new(Link, 1);
    *link = (Link){.channel.endpoint = server, .service = service, .security = security};
    return link;
}

static void disconnect(Link *link)
{
    channel_close(&link->channel);
    sasl_clear(&link->sasl);
    link->has_answered = FALSE;
}

void link_free(Link *link)
{
    disconnect(link);
    g_free(link);
}

static gboolean is_wrapped(const Link *link)
{
    return link->sasl.level > SASL_AUTHENTICATION;
}

/* Appends what must be sent before the first call. */
static gboolean log_in(Link *link, GString *out, GError **error)
{
    Security *security = link->security;
    if (!g_atomic_int_get(&security->uses_kerberos))
        login_append_simple(out);
    else if (!login_with_kerberos(&link->sasl, &link->channel, security, link->service, error))
        return FALSE;
    g_atomic_int_set(&security->level, (gint)link->sasl.level);
    frame_append_greeting(out, link->service, link->sasl.level ? NULL : login_user_name());
    return TRUE;
}

static gboolean check_length(Link *link, gsize length, gsize most, GError **error)
{
    const char *label = link->channel.endpoint->label;
    /* Four bytes of text, as other services begin with, make a larger number than this. */
    if (length >= ' ' << 24 && !link->has_answered)
        return cluster_fail(error, ERROR_FOREIGN,
                            "%s is not the RPC port of a master or region server; a master's is "
                            "usually 16000",
                            label);
    return length <= most + WRAPPING_BYTES ||
           cluster_fail(error, ERROR_TOO_LARGE,
                        "a reply from %s says that its size is %s, but the limit is %s", label,
                        format_size((gint64)length).text, format_size((gint64)most).text);
}

/* The caller owns the result. */
static GString *receive_frame(Link *link, gsize most, GError **error)
{
    gsize length = 0;
    if (!channel_receive_length(&link->channel, &length, error) ||
        !check_length(link, length, most, error))
        return NULL;
    g_autoptr(GString) frame = g_string_sized_new(MIN(length, USUAL_REPLY));
    return channel_receive_all(&link->channel, frame, length, error) ? g_steal_pointer(&frame)
                                                                     : NULL;
}

/* The reply and its length are cut into pieces, and each is wrapped in a frame of its own. */
static GString *receive_wrapped(Link *link, gsize most, GError **error)
{
    g_autoptr(GString) plain = g_string_new(NULL);
    gsize length = 0;
    while (plain->len < sizeof(guint32) + length) {
        g_autoptr(GString) piece = receive_frame(link, most, error);
        if (!piece || !sasl_unwrap(&link->sasl, bytes_of_string(piece), plain, error))
            return NULL;
        length =
            (gsize)bytes_big_endian(bytes_head(bytes_of_string(plain), sizeof(guint32)), FALSE);
        if (!check_length(link, length, most, error))
            return NULL;
    }
    return g_string_erase(g_steal_pointer(&plain), 0, sizeof(guint32));
}

static gboolean send_call(Link *link, const RpcCall *call, GString *out, GError **error)
{
    gint64 left = (link->channel.deadline - g_get_monotonic_time()) / G_TIME_SPAN_MILLISECOND;
    link->last_id = link->last_id % G_MAXINT32 + 1;
    /* A little more, so that the call times out here before it fails there. Not much more, because
     * a scan that finds nothing sends a heartbeat after half of this time. */
    gint64 allowed = left + MIN(left / 16, 1000);
    frame_append_call(out, call, link->last_id, (guint32)CLAMP(allowed, 1, G_MAXINT32));
    if (!is_wrapped(link))
        return channel_send(&link->channel, bytes_of_string(out), error);
    g_autoptr(GString) wrapped = g_string_new(NULL);
    return sasl_wrap(&link->sasl, bytes_of_string(out), wrapped, error) &&
           channel_send(&link->channel, bytes_of_string(wrapped), error);
}

/* On a channel that is open. */
static gboolean exchange(Link *link, const RpcCall *call, Reply *reply, GError **error)
{
    g_autoptr(GString) out = g_string_new(NULL);
    gsize most = call->most_bytes ? call->most_bytes : FRAME_MAX_LENGTH;
    gboolean in_step = FALSE;
    link->channel.received = 0;
    if ((link->has_answered || log_in(link, out, error)) && send_call(link, call, out, error))
        reply->frame = is_wrapped(link) ? receive_wrapped(link, most, error)
                                        : receive_frame(link, most, error);
    gboolean done = reply->frame && frame_read_reply(reply, call, link->last_id,
                                                     link->channel.endpoint, &in_step, error);
    if (reply->frame)
        g_atomic_int_set(&link->security->has_answered, TRUE);
    link->has_answered = in_step;
    if (!in_step)
        disconnect(link);
    return done;
}

static gboolean open_channel(Link *link, gboolean with_tls, GError **error)
{
    gboolean is_open = channel_open(&link->channel, error) &&
                       (!with_tls || channel_start_tls(&link->channel, error));
    if (!is_open)
        disconnect(link);
    return is_open;
}

/* A server that wants TLS closes any other connection without a word. If it does speak TLS, this
 * clears the failure and leaves the channel open. */
static gboolean switch_to_tls(Link *link, GError **failure)
{
    Security *security = link->security;
    /* An old master does the same when it lacks a service, and another is then asked for. */
    if (link->service == SERVICE_REGISTRY)
        return FALSE;
    if (!error_is(*failure, ERROR_CLOSED) || link->channel.received || security->forbids_tls ||
        g_atomic_int_get(&security->has_answered))
        return FALSE;
    g_autoptr(GError) tls_failure = NULL;
    gboolean is_open = open_channel(link, TRUE, &tls_failure);
    if (is_open)
        g_atomic_int_set(&security->uses_tls, TRUE);
    if (is_open || error_is(tls_failure, ERROR_TLS)) {
        g_clear_error(failure);
        *failure = g_steal_pointer(&tls_failure);
    }
    return is_open;
}

gboolean link_call(Link *link, const RpcCall *call, Reply *reply, gint64 deadline,
                   GCancellable *cancellable, GError **error)
{
    Channel *channel = &link->channel;
    Security *security = link->security;
    channel->deadline = deadline;
    channel->cancellable = cancellable;
    if (channel_is_dropped(channel))
        disconnect(link);
    gboolean with_tls = g_atomic_int_get(&security->uses_tls);
    gboolean with_kerberos = g_atomic_int_get(&security->uses_kerberos);
    GError *failure = NULL;
    if (channel->connection || open_channel(link, with_tls, &failure))
        exchange(link, call, reply, &failure);
    if (!with_tls && switch_to_tls(link, &failure)) {
        with_tls = TRUE;
        exchange(link, call, reply, &failure);
    }
    if (error_is(failure, ERROR_DENIED) && reply->frame && !with_kerberos &&
        !security->forbids_kerberos) {
        g_atomic_int_set(&security->uses_kerberos, TRUE);
        g_clear_error(&failure);
        reply_clear(reply);
        if (open_channel(link, with_tls, &failure))
            exchange(link, call, reply, &failure);
    }
    /* In TLS 1.3, a server refuses a client's certificate only after the handshake. */
    if (with_tls && error_is(failure, ERROR_CLOSED) && !g_atomic_int_get(&security->has_answered))
        error_advise(&failure,
                     "it may need a client certificate that it trusts; give one with --cert");
    return call_succeeded(&failure, error);
}
