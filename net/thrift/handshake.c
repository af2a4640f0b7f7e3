#include "net/thrift/handshake.h"

#include <string.h>

#include "base/cancel.h"
#include "base/error.h"
#include "base/escape.h"
#include "net/thrift/thrift1.h"
#include "net/thrift/thrift2.h"
#include "net/transport/http.h"

#define FIRST_WAIT_SECONDS 1.0
#define ASK_SECONDS 2.0

/* Some calls have the same name in both services, but other arguments. These are avoided. */
static const Service *identify(Wire *wire, GError **error)
{
    g_autoptr(GError) failure = NULL;
    wire_begin(wire, "getThriftServerType");
    gint32 type = wire_call(wire, T_I32) ? wire_i32(wire) : 0;
    if (wire_end(wire, &failure))
        return type == 1 ? &THRIFT1_SERVICE : &THRIFT2_SERVICE;

    /* Before HBase 2.3, see which service's table list it knows. */
    const Service *const services[] = {&THRIFT1_SERVICE, &THRIFT2_SERVICE};
    for (gsize i = 0; i < 2 && error_is(failure, ERROR_UNKNOWN_METHOD); i++) {
        g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
        g_clear_error(&failure);
        if (services[i]->tables(wire, names, &failure))
            return services[i];
    }
    /* Thrift2 had no calls for tables before HBase 2.2, but it has always had this one. */
    if (error_is(failure, ERROR_UNKNOWN_METHOD)) {
        g_autoptr(Page) page = page_new();
        g_clear_error(&failure);
        if (THRIFT2_SERVICE.scan(wire, &(Scan){.table = META_TABLE}, 1, page, &failure) ||
            error_is_refusal(failure))
            return &THRIFT2_SERVICE;
    }
    if (error_is(failure, ERROR_UNKNOWN_METHOD))
        cluster_fail(error, ERROR_UNKNOWN_METHOD,
                     "%s speaks Thrift, but is not HBase's gateway; the usual port is 9090",
                     wire->transport->endpoint->label);
    else
        call_succeeded(&failure, error);
    return NULL;
}

static const Service *accept_service(Wire *wire, const SourceOptions *options, GError **error)
{
    g_autoptr(GError) failure = NULL;
    const Service *service = identify(wire, &failure);

    if (service && options->service == (service == &THRIFT2_SERVICE ? THRIFT_1 : THRIFT_2))
        cluster_fail(&failure, ERROR_UNKNOWN_METHOD,
                     "%s serves %s, but --thrift asks for the other version; leave that option out",
                     wire->transport->endpoint->label, service->name);
    return call_succeeded(&failure, error) ? service : NULL;
}

/* "http" or "https", if that is what answered a Thrift call with these bytes; or NULL. */
static const char *web_scheme_of(Bytes other_reply)
{
    if (bytes_has_prefix(other_reply, bytes_of("HTTP/")))
        return "http";
    return bytes_has_prefix(other_reply, bytes_of("\x15\x03")) ? "https" : NULL;
}

static void fail_not_gateway(const Endpoint *endpoint, ClusterError code, const char *what,
                             GError **failure)
{
    g_clear_error(failure);
    cluster_fail(
        failure, code,
        "%s is not a Thrift gateway: %s. A gateway's usual port is 9090, and `hbase thrift "
        "start` starts one",
        endpoint->label, what);
}

/* ZooKeeper always answers "srvr", even where that command is switched off. */
static gboolean is_zookeeper(const Endpoint *endpoint, GCancellable *cancellable)
{
    g_auto(Channel) channel = {endpoint, .cancellable = cancellable,
                               .deadline = seconds_from_now(ASK_SECONDS)};
    g_autoptr(GString) answer = g_string_new(NULL);
    return channel_open(&channel, NULL) && channel_send(&channel, bytes_of("srvr"), NULL) &&
           channel_receive(&channel, answer, 100, NULL) &&
           (strcasestr(answer->str, "zookeeper") || strstr(answer->str, "srvr is not executed"));
}

/* Replaces `*failure` with one that says what is at the address. */
static void name_other_service(const Endpoint *endpoint, Bytes other_reply,
                               GCancellable *cancellable, GError **failure)
{
    g_autofree char *text = escape(other_reply, ESCAPE_KEY);
    if (strstr(text, "FatalConnectionException"))
        fail_not_gateway(endpoint, ERROR_RPC_PORT,
                         "it is the RPC port of a master or region server", failure);
    else if (other_reply.length)
        fail_not_gateway(endpoint, ERROR_FOREIGN, "its reply is not Thrift", failure);
    else if (is_zookeeper(endpoint, cancellable))
        fail_not_gateway(endpoint, ERROR_ZOOKEEPER_PORT, "it is ZooKeeper", failure);
    else
        fail_not_gateway(endpoint, ERROR_FOREIGN, "it closed the connection on every Thrift call",
                         failure);
}

/* The same, if it can say more about a web server. */
static void name_web_server(const Endpoint *endpoint, GCancellable *cancellable, GError **failure)
{
    /* Each front page redirects to the status page. */
    static const char *const pages[][2] = {
        {"master-status", "it is the master's web UI, the HTTP address that --metrics takes"},
        {"rs-status", "it is a region server's web UI, which speaks HTTP"},
        {"thrift.jsp", "it is the gateway's own web UI, which speaks HTTP"},
    };
    g_autoptr(Http) http = http_new(&endpoint->access, NULL);
    g_auto(HttpCall) call = {.url = g_strdup(endpoint->url), .limit = 1 << 20};
    http_run(http, &call, 1, ASK_SECONDS, cancellable);
    for (gsize i = 0; i < G_N_ELEMENTS(pages); i++) {
        if (strstr(call.body->str, pages[i][0])) {
            fail_not_gateway(endpoint, ERROR_FOREIGN, pages[i][1], failure);
            return;
        }
    }
    if (error_is(*failure, ERROR_FOREIGN))
        fail_not_gateway(endpoint, ERROR_FOREIGN, "it speaks HTTP, but answers with a web page",
                         failure);
}

typedef struct {
    Endpoint *endpoint;
    const SourceOptions *options;
    gint64 deadline;
    GCancellable *cancellable;
    const Service *service;
    GString *other_reply; /* what came in place of Thrift */
    gboolean answered;    /* some of a reply came */
} Attempt;

/* One call in the endpoint's current mode, on a new connection. */
static Wire *try_mode(Attempt *attempt, gint64 deadline, GError **failure)
{
    g_autoptr(Wire) wire = wire_new(attempt->endpoint);
    wire_prepare(wire, attempt->cancellable);
    wire->deadline = deadline;
    g_clear_error(failure);
    attempt->service = accept_service(wire, attempt->options, failure);
    attempt->answered = wire->transport->channel.received > 0;
    bytes_append(g_string_truncate(attempt->other_reply, 0), bytes_of_string(wire->other_reply));
    wire->deadline = 0;
    return attempt->service ? g_steal_pointer(&wire) : NULL;
}

static Wire *try_http(Attempt *attempt, GError **failure)
{
    Endpoint *endpoint = attempt->endpoint;
    endpoint->framed = endpoint->compact = FALSE;
    Wire *wire = try_mode(attempt, attempt->deadline, failure);
    if (error_is(*failure, ERROR_REFUSED) ||
        (error_is(*failure, ERROR_FOREIGN) && attempt->answered))
        name_web_server(endpoint, attempt->cancellable, failure);
    else if (error_is(*failure, ERROR_CLOSED) || error_is(*failure, ERROR_TIMED_OUT))
        error_advise(failure, "if the gateway is not in HTTP mode, use -c %s", endpoint->label);
    return wire;
}

static gboolean closed_without_reply(const Attempt *attempt, const GError *failure)
{
    return error_is(failure, ERROR_CLOSED) && !attempt->answered;
}

static gboolean is_allowed(const SourceOptions *options, const Endpoint *mode)
{
    return options->transport != (mode->framed ? TRANSPORT_PLAIN : TRANSPORT_FRAMED) &&
           options->protocol != (mode->compact ? PROTOCOL_BINARY : PROTOCOL_COMPACT);
}

/* In this order, a gateway in another mode closes the connection at once. If a frame were sent
 * first, a plain gateway would wait for more bytes. */
static Wire *try_socket_modes(Attempt *attempt, gint64 deadline, GError **failure)
{
    Endpoint *endpoint = attempt->endpoint;
    Wire *wire = NULL;
    g_clear_error(failure);
    for (guint mode = 0; mode < (endpoint->sasl ? 2 : 4) && !wire &&
                         (!*failure || closed_without_reply(attempt, *failure));
         mode++) {
        endpoint->framed = mode >= 2;
        endpoint->compact = mode % 2 == 1;
        if (is_allowed(attempt->options, endpoint))
            wire = try_mode(attempt, deadline, failure);
    }
    return wire;
}

/* A gateway that needs Kerberos does not answer any other call, so it looks like a slow one. */
static Wire *try_socket_or_sasl(Attempt *attempt, GError **failure)
{
    Endpoint *endpoint = attempt->endpoint;
    double first_wait = MIN(FIRST_WAIT_SECONDS, endpoint->timeout / 3);
    gboolean may_be_sasl = attempt->options->transport == TRANSPORT_ANY && !endpoint->sasl;
    Wire *wire = try_socket_modes(
        attempt, may_be_sasl ? seconds_from_now(first_wait) : attempt->deadline, failure);
    if (!may_be_sasl || !error_is_transient(*failure) || error_is(*failure, ERROR_CLOSED))
        return wire;
    g_auto(Channel) channel = {endpoint, .cancellable = attempt->cancellable,
                               .deadline = seconds_from_now(first_wait)};
    endpoint->sasl = channel_open(&channel, NULL) && sasl_is_offered(&channel);
    return try_socket_modes(attempt, attempt->deadline, failure);
}

static Wire *find_mode(Attempt *attempt, GError **failure)
{
    Endpoint *endpoint = attempt->endpoint;
    const SourceOptions *options = attempt->options;
    gboolean has_mode = options->transport != TRANSPORT_ANY || options->protocol != PROTOCOL_ANY;
    if (endpoint->url)
        return try_http(attempt, failure);
    if (endpoint->access.headers) {
        user_fail(failure,
                  "--header needs the gateway's whole URL, so that a secret is never sent "
                  "unencrypted by mistake: -c https://%s",
                  endpoint->label);
        return NULL;
    }
    endpoint->sasl = options->transport == TRANSPORT_SASL;
    Wire *wire = try_socket_or_sasl(attempt, failure);
    const char *scheme = web_scheme_of(bytes_of_string(attempt->other_reply));
    if (scheme && !has_mode) {
        endpoint->url = g_strconcat(scheme, "://", endpoint->label, NULL);
        return try_http(attempt, failure);
    }
    if (has_mode && (error_is(*failure, ERROR_FOREIGN) || closed_without_reply(attempt, *failure) ||
                     error_is(*failure, ERROR_TIMED_OUT)))
        error_advise(failure, "try without --transport and --protocol");
    else if (error_is(*failure, ERROR_FOREIGN) || closed_without_reply(attempt, *failure))
        name_other_service(endpoint, bytes_of_string(attempt->other_reply), attempt->cancellable,
                           failure);
    else if (error_is(*failure, ERROR_TIMED_OUT))
        error_advise(failure, "it may be another service, or a gateway that is overloaded");
    return wire;
}

Wire *handshake(Endpoint *endpoint, const SourceOptions *options, const Service **service,
                GCancellable *cancellable, GError **error)
{
    g_autoptr(GString) other_reply = g_string_new(NULL);
    Attempt attempt = {endpoint, options, endpoint_deadline(endpoint), cancellable,
                       .other_reply = other_reply};
    GError *failure = NULL;
    g_autoptr(Wire) wire = find_mode(&attempt, &failure);
    *service = attempt.service;
    /* The gateway would ignore --do-as, and show rows that the other user may not read. */
    if (wire && endpoint->access.do_as && !wire->transport->negotiated)
        user_fail(&failure,
                  "--do-as needs a gateway in HTTP mode that asks for Kerberos, and %s does not",
                  endpoint->label);
    return call_succeeded(&failure, error) ? g_steal_pointer(&wire) : NULL;
}
