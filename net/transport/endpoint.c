#include "net/transport/endpoint.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <string.h>

#include "base/cancel.h"
#include "base/error.h"

enum {
    DEFAULT_PORT = 9090
};

static void set_address(Endpoint *endpoint, const char *host, guint16 port)
{
    endpoint->host = g_strdup(host);
    endpoint->port = port;
    endpoint->label = g_strdup_printf(strchr(host, ':') ? "[%s]:%u" : "%s:%u", host, port);
}

static gboolean parse_url(Endpoint *endpoint, const char *target, GError **error)
{
    g_autoptr(GUri) uri =
        g_uri_parse(target, G_URI_FLAGS_ENCODED | G_URI_FLAGS_SCHEME_NORMALIZE, NULL);
    if (!uri || !g_uri_get_host(uri) || !*g_uri_get_host(uri) || g_uri_get_query(uri) ||
        g_uri_get_port(uri) == 0 ||
        !g_strv_contains((const char *const[]){"http", "https", NULL}, g_uri_get_scheme(uri)))
        return user_fail(error,
                         "a gateway's URL is http://HOST[:PORT][/PATH], or the same with https");
    int usual = g_str_equal(g_uri_get_scheme(uri), "http") ? 80 : 443;
    set_address(endpoint, g_uri_get_host(uri),
                (guint16)(g_uri_get_port(uri) < 0 ? usual : g_uri_get_port(uri)));
    endpoint->url = g_uri_to_string(uri);
    return TRUE;
}

static gboolean parse(Endpoint *endpoint, const char *target, GError **error)
{
    /* The message does not repeat the address, as it may hold a password. */
    if (strchr(target, '@'))
        return user_fail(error, "an address cannot contain a user or password; use --header to "
                                "send credentials from the environment or a file");
    if (strstr(target, "://"))
        return parse_url(endpoint, target, error);

    g_autoptr(GSocketConnectable) parsed = g_network_address_parse(target, DEFAULT_PORT, NULL);
    GNetworkAddress *address = G_NETWORK_ADDRESS(parsed);
    const char *host = address ? g_network_address_get_hostname(address) : "";
    if (!*host || strpbrk(target, "/ ") || !g_utf8_validate(host, -1, NULL) ||
        g_network_address_get_port(address) == 0)
        return user_fail(
            error, "'%s' is not HOST, HOST:PORT, [IPV6]:PORT, a URL, demo, file:PATH or @PROFILE",
            target);
    set_address(endpoint, host, g_network_address_get_port(address));
    return TRUE;
}

gboolean endpoint_parse(Endpoint *endpoint, const char *target, GError **error)
{
    gboolean valid = parse(endpoint, target, error);
    endpoint->access.host = g_intern_string(endpoint->host);
    return valid;
}

gboolean endpoint_check(const char *target, GError **error)
{
    g_auto(Endpoint) endpoint = {0};
    return parse(&endpoint, target, error);
}

void endpoint_clear(Endpoint *endpoint)
{
    g_clear_pointer(&endpoint->host, g_free);
    g_clear_pointer(&endpoint->label, g_free);
    g_clear_pointer(&endpoint->url, g_free);
}

gint64 endpoint_deadline(const Endpoint *endpoint)
{
    return seconds_from_now(endpoint->timeout);
}

static void explain(const Endpoint *endpoint, const GError *failure, GError **error)
{
    if (error_is_cancel(failure))
        cluster_fail(error, ERROR_UNREACHABLE,
                     "could not connect to %s within %g s; check the address and any firewall",
                     endpoint->label, endpoint->timeout);
    else if (endpoint->access.proxy)
        cluster_fail(error, ERROR_UNREACHABLE, "cannot reach %s through the proxy at %s: %s",
                     endpoint->label, endpoint->access.proxy, failure->message);
    else if (g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_CONNECTION_REFUSED))
        cluster_fail(error, ERROR_UNREACHABLE,
                     "nothing is listening at %s (connection refused); is %s running?",
                     endpoint->label,
                     endpoint->expected ? endpoint->expected : "the Thrift gateway");
    else if (failure->domain == G_RESOLVER_ERROR)
        cluster_fail(error, ERROR_NO_HOST, "cannot find the host of %s; check its name",
                     endpoint->label);
    else
        cluster_fail(error, ERROR_UNREACHABLE, "cannot reach %s: %s", endpoint->label,
                     failure->message);
}

GSocketConnection *endpoint_connect(const Endpoint *endpoint, gint64 deadline,
                                    GCancellable *cancellable, GError **error)
{
    g_autoptr(GSocketClient) client = g_socket_client_new();
    g_socket_client_set_enable_proxy(client, endpoint->access.proxy != NULL);
    if (endpoint->access.proxy) {
        g_autofree char *uri = g_strconcat("socks5://", endpoint->access.proxy, NULL);
        g_autoptr(GProxyResolver) resolver = g_simple_proxy_resolver_new(uri, NULL);
        g_socket_client_set_proxy_resolver(client, resolver);
    }
    /* GIO's own time-out counts whole seconds, and leaves out the name lookup. */
    g_auto(ChildCancellable) attempt = child_cancellable_until(cancellable, deadline);

    g_autoptr(GSocketConnectable) address = g_network_address_new(endpoint->host, endpoint->port);
    g_autoptr(GError) failure = NULL;
    GSocketConnection *connection = g_socket_client_connect(client, address, attempt.own, &failure);

    if (connection) {
        GSocket *socket = g_socket_connection_get_socket(connection);
        g_socket_set_blocking(socket, FALSE);
        g_socket_set_option(socket, IPPROTO_TCP, TCP_NODELAY, 1, NULL);
    } else if (!g_cancellable_set_error_if_cancelled(cancellable, error)) {
        explain(endpoint, failure, error);
    }
    return connection;
}
