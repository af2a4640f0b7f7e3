#include "net/rpc/wire/login.h"

#include <pwd.h>
#include <unistd.h>

#include "base/error.h"
#include "base/escape.h"

/* Sent in place of a token's length. */
#define SWITCH_TO_SIMPLE ((guint32) - 88)

enum {
    METHOD_SIMPLE = 80,
    METHOD_KERBEROS = 81,
    MAX_TOKEN = 1 << 20,
};

typedef struct {
    Sasl *sasl;
    Channel *channel;
    GString *ours, *theirs;
    gboolean is_turned_down;
} Exchange;

static void append_preamble(GString *out, char method)
{
    const char preamble[] = {'H', 'B', 'a', 's', 0, method};
    g_string_append_len(out, preamble, sizeof preamble);
}

void login_append_simple(GString *out)
{
    append_preamble(out, METHOD_SIMPLE);
}

/* The archive's C library may be unable to ask the system's directory of users. */
static gpointer find_user_name(gpointer unused G_GNUC_UNUSED)
{
    const struct passwd *user = getpwuid(getuid());
    const char *name = user ? user->pw_name : g_getenv("USER");
    return g_strdup(name && *name ? name : "nobody");
}

/* As Hadoop's clients choose it. */
const char *login_user_name(void)
{
    static GOnce once = G_ONCE_INIT;
    const char *name = g_getenv("HADOOP_USER_NAME");
    return name && *name ? name : g_once(&once, find_user_name, NULL);
}

static gboolean send_token(const Exchange *login, gboolean is_first, GError **error)
{
    g_autoptr(GString) out = g_string_new(NULL);
    if (is_first)
        append_preamble(out, METHOD_KERBEROS);
    channel_append_frame(out, bytes_of_string(login->ours));
    g_string_truncate(login->ours, 0);
    return channel_send(login->channel, bytes_of_string(out), error);
}

static gboolean fail_not_hbase(const Exchange *login, GError **error)
{
    return cluster_fail(error, ERROR_FOREIGN, "%s does not answer a Kerberos login as HBase does",
                        login->channel->endpoint->label);
}

static gboolean receive_token(Exchange *login, GError **error)
{
    gsize length = 0;
    if (!channel_receive_length(login->channel, &length, error))
        return FALSE;
    login->is_turned_down = length == SWITCH_TO_SIMPLE;
    g_string_truncate(login->theirs, 0);
    return login->is_turned_down ||
           (length > MAX_TOKEN ? fail_not_hbase(login, error)
                               : channel_receive_all(login->channel, login->theirs, length, error));
}

/* A status, and then a token; or after a status of 1, a class name and a message. */
static gboolean receive_step(Exchange *login, GError **error)
{
    gsize status = 0;
    if (!channel_receive_length(login->channel, &status, error))
        return FALSE;
    if (status > 1)
        return fail_not_hbase(login, error);
    if (!receive_token(login, error) || (status && !receive_token(login, error)))
        return FALSE;
    g_autofree char *reason = escape(bytes_head(bytes_of_string(login->theirs), 200), ESCAPE_VALUE);
    return status == 0 ||
           cluster_fail(
               error, ERROR_DENIED,
               "%s refused the Kerberos ticket for %s (%s); give the server's own principal "
               "with --principal",
               login->channel->endpoint->label, kerberos_peer(login->sasl->kerberos), reason);
}

static const char *principal_of(const Security *security, const Access *access, Service service)
{
    gboolean is_master = service == SERVICE_MASTER || service == SERVICE_REGISTRY;
    const char *configured = is_master ? security->master_principal : security->server_principal;
    if (access->principal)
        return access->principal;
    return configured ? configured : "hbase";
}

static gboolean exchange(Exchange *login, const Security *security, GError **error)
{
    Sasl *sasl = login->sasl;
    const char *label = login->channel->endpoint->label;
    if (!send_token(login, TRUE, error) || !receive_step(login, error))
        return FALSE;
    if (login->is_turned_down)
        return security->allows_simple ||
               cluster_fail(
                   error, ERROR_DENIED,
                   "%s does not use Kerberos, so it cannot prove that it is the cluster. To go "
                   "on, set hbase.ipc.client.fallback-to-simple-auth-allowed in hbase-site.xml, "
                   "or do not ask for Kerberos",
                   label);
    if (!kerberos_finish(sasl->kerberos, bytes_of_string(login->theirs), login->ours, error) ||
        !send_token(login, FALSE, error) || !receive_step(login, error) ||
        !sasl_choose_level(sasl, bytes_of_string(login->theirs), security->levels, login->ours,
                           error))
        return FALSE;
    if (security->levels && !(security->levels & sasl->level))
        return cluster_fail(
            error, ERROR_DENIED,
            "%s offers the protection '%s', which hbase.rpc.protection does not list", label,
            sasl_level_name(sasl->level));
    return send_token(login, FALSE, error);
}

gboolean login_with_kerberos(Sasl *sasl, Channel *channel, const Security *security,
                             Service service, GError **error)
{
    const Endpoint *server = channel->endpoint;
    g_autoptr(GString) ours = g_string_new(NULL);
    g_autoptr(GString) theirs = g_string_new(NULL);
    g_autofree char *host = g_ascii_strdown(access_name_of(&server->access, server->host), -1);
    sasl->kerberos = kerberos_start(principal_of(security, &server->access, service), host, FALSE,
                                    ours, channel->deadline, channel->cancellable, error);
    gboolean done = sasl->kerberos &&
                    exchange(&(Exchange){sasl, channel, ours, theirs, FALSE}, security, error);
    channel->received = 0;
    return done;
}
