#include "net/transport/sasl.h"

#include "base/error.h"
#include "base/escape.h"

enum {
    STATUS_START = 1,
    STATUS_OK = 2,
    STATUS_BAD = 3,
    STATUS_ERROR = 4,
    STATUS_COMPLETE = 5
};

enum {
    MAX_TOKEN = 1 << 20,
    CHUNK = 60000, /* which stays under the gateway's 64 kB once it is wrapped */
};

static gboolean send_step(Channel *channel, char status, Bytes payload, GError **error)
{
    g_autoptr(GString) message = g_string_append_c(g_string_new(NULL), status);
    channel_append_frame(message, payload);
    return channel_send(channel, bytes_of_string(message), error);
}

/* Returns the status, or 0 after a failure. */
static int receive(Channel *channel, GString *payload, GError **error)
{
    gsize length = 0;
    if (!channel_receive_all(channel, g_string_truncate(payload, 0), 1, error))
        return 0;
    int status = (guint8)payload->str[0];
    if (status >= STATUS_OK && status <= STATUS_COMPLETE &&
        !channel_receive_length(channel, &length, error))
        return 0;
    if (status < STATUS_OK || status > STATUS_COMPLETE || length > MAX_TOKEN)
        return cluster_fail(error, ERROR_FOREIGN, "%s does not speak SASL",
                            channel->endpoint->label);
    return channel_receive_all(channel, g_string_truncate(payload, 0), length, error) ? status : 0;
}

static gboolean expect_step(const Sasl *sasl, Channel *channel, int expected, GString *payload,
                            GError **error)
{
    int status = receive(channel, payload, error);
    if (status == expected || status == 0)
        return status != 0;
    g_autofree char *reason = escape(bytes_head(bytes_of_string(payload), 200), ESCAPE_VALUE);
    return cluster_fail(
        error, ERROR_DENIED,
        "%s refused the Kerberos ticket for %s (%s); give the gateway's own principal "
        "with --principal",
        channel->endpoint->label, kerberos_peer(sasl->kerberos), reason);
}

gboolean sasl_choose_level(Sasl *sasl, Bytes wrapped_offer, guint preferred, GString *answer,
                           GError **error)
{
    g_autoptr(GString) offer = g_string_new(NULL);
    if (!kerberos_unwrap(sasl->kerberos, wrapped_offer, FALSE, offer, error))
        return FALSE;
    guint levels = offer->len == 4 ? (guint8)offer->str[0] : 0;
    if (levels & preferred)
        levels &= preferred;
    sasl->level = SASL_PRIVACY;
    while (sasl->level > SASL_AUTHENTICATION && !(levels & sasl->level))
        sasl->level >>= 1;
    const char choice[] = {(char)sasl->level, '\xFF', '\xFF', '\xFF'};
    return kerberos_wrap(sasl->kerberos, (Bytes){choice, sizeof choice}, FALSE, answer, error);
}

gboolean sasl_handshake(Sasl *sasl, Channel *channel, GError **error)
{
    const Endpoint *endpoint = channel->endpoint;
    const Access *access = &endpoint->access;
    g_autoptr(GString) ours = g_string_new(NULL);
    g_autoptr(GString) theirs = g_string_new(NULL);
    sasl->kerberos = kerberos_start(access->principal ? access->principal : "hbase",
                                    access_name_of(access, endpoint->host), FALSE, ours,
                                    channel->deadline, channel->cancellable, error);
    gboolean done =
        sasl->kerberos && send_step(channel, STATUS_START, bytes_of("GSSAPI"), error) &&
        send_step(channel, STATUS_OK, bytes_of_string(ours), error) &&
        expect_step(sasl, channel, STATUS_OK, theirs, error) &&
        kerberos_finish(sasl->kerberos, bytes_of_string(theirs), g_string_truncate(ours, 0),
                        error) &&
        send_step(channel, STATUS_OK, bytes_of_string(ours), error) &&
        expect_step(sasl, channel, STATUS_OK, theirs, error) &&
        sasl_choose_level(sasl, bytes_of_string(theirs), 0, g_string_truncate(ours, 0), error) &&
        send_step(channel, STATUS_COMPLETE, bytes_of_string(ours), error) &&
        expect_step(sasl, channel, STATUS_COMPLETE, theirs, error);
    channel->received = 0;
    return done;
}

void sasl_clear(Sasl *sasl)
{
    g_clear_pointer(&sasl->kerberos, kerberos_free);
    sasl->level = 0;
}

const char *sasl_level_name(SaslLevel level)
{
    if (level == SASL_PRIVACY)
        return "privacy";
    return level == SASL_INTEGRITY ? "integrity" : "authentication";
}

gboolean sasl_wrap(const Sasl *sasl, Bytes message, GString *out, GError **error)
{
    if (sasl->level == SASL_AUTHENTICATION) {
        channel_append_frame(out, message);
        return TRUE;
    }
    g_autoptr(GString) wrapped = g_string_new(NULL);
    for (; message.length; message = bytes_skip(message, CHUNK)) {
        if (!kerberos_wrap(sasl->kerberos, bytes_head(message, CHUNK), sasl->level == SASL_PRIVACY,
                           g_string_truncate(wrapped, 0), error))
            return FALSE;
        channel_append_frame(out, bytes_of_string(wrapped));
    }
    return TRUE;
}

gboolean sasl_unwrap(const Sasl *sasl, Bytes frame, GString *out, GError **error)
{
    return kerberos_unwrap(sasl->kerberos, frame, sasl->level == SASL_PRIVACY, out, error);
}

gboolean sasl_is_offered(Channel *channel)
{
    g_autoptr(GString) answer = g_string_new(NULL);
    return send_step(channel, STATUS_START, bytes_of("PROBE"), NULL) &&
           receive(channel, answer, NULL) == STATUS_BAD;
}
