#include "net/thrift/identify_service.h"

#include <string.h>

#include "base/cancel.h"
#include "base/error.h"
#include "base/escape.h"
#include "net/transport/channel.h"
#include "net/transport/http.h"

enum {
    ASK_SECONDS = 2
};

const char *identify_web_scheme(Bytes other_reply)
{
    if (bytes_has_prefix(other_reply, bytes_of("HTTP/")))
        return "http";
    return bytes_has_prefix(other_reply, bytes_of("\x15\x03")) ? "https" : NULL;
}

static void name(const Endpoint *endpoint, ClusterError code, const char *what, GError **failure)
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

void identify_service(const Endpoint *endpoint, Bytes other_reply, GCancellable *cancellable,
                      GError **failure)
{
    g_autofree char *text = escape(other_reply, ESCAPE_KEY);
    if (strstr(text, "FatalConnectionException"))
        name(endpoint, ERROR_RPC_PORT, "it is the RPC port of a master or region server", failure);
    else if (other_reply.length)
        name(endpoint, ERROR_FOREIGN, "its reply is not Thrift", failure);
    else if (is_zookeeper(endpoint, cancellable))
        name(endpoint, ERROR_ZOOKEEPER_PORT, "it is ZooKeeper", failure);
    else
        name(endpoint, ERROR_FOREIGN, "it closed the connection on every Thrift call", failure);
}

void identify_web_server(const Endpoint *endpoint, GCancellable *cancellable, GError **failure)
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
            name(endpoint, ERROR_FOREIGN, pages[i][1], failure);
            return;
        }
    }
    if (error_is(*failure, ERROR_FOREIGN))
        name(endpoint, ERROR_FOREIGN, "it speaks HTTP, but answers with a web page", failure);
}
