#include "net/wire/endpoint.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <string.h>

#include "keys/error.h"
#include "net/cancel.h"
#include "net/error.h"

enum {
    DEFAULT_PORT = 9090
};

gboolean endpoint_parse(Endpoint *endpoint, const char *target, GError **error)
{
    g_autoptr(GSocketConnectable) parsed = g_network_address_parse(target, DEFAULT_PORT, NULL);
    GNetworkAddress *address = G_NETWORK_ADDRESS(parsed);
    const char *host = address ? g_network_address_get_hostname(address) : "";
    if (!*host || strpbrk(target, "/@ ") || !g_utf8_validate(host, -1, NULL) ||
        g_network_address_get_port(address) == 0)
        return keys_fail(error, "'%s' is not HOST, HOST:PORT, [IPV6]:PORT, demo or file:PATH",
                         target);
    endpoint->host = g_strdup(host);
    endpoint->port = g_network_address_get_port(address);
    endpoint->label =
        g_strdup_printf(strchr(host, ':') ? "[%s]:%u" : "%s:%u", host, endpoint->port);
    return TRUE;
}

void endpoint_clear(Endpoint *endpoint)
{
    g_clear_pointer(&endpoint->host, g_free);
    g_clear_pointer(&endpoint->label, g_free);
}

gint64 endpoint_deadline(const Endpoint *endpoint)
{
    return seconds_from_now(endpoint->timeout);
}

static void explain(const Endpoint *endpoint, const GError *failure, GError **error)
{
    if (g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        net_fail(error, NET_ERROR_TIMED_OUT,
                 "could not connect to %s within %g s; check the address and any firewall",
                 endpoint->label, endpoint->timeout);
    else if (g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_CONNECTION_REFUSED))
        net_fail(error, NET_ERROR_UNREACHABLE,
                 "nothing is listening at %s (connection refused); is the Thrift gateway running?",
                 endpoint->label);
    else if (failure->domain == G_RESOLVER_ERROR)
        net_fail(error, NET_ERROR_UNREACHABLE, "cannot find the host of %s; check its name",
                 endpoint->label);
    else
        net_fail(error, NET_ERROR_UNREACHABLE, "cannot reach %s: %s", endpoint->label,
                 failure->message);
}

GSocketConnection *endpoint_connect(const Endpoint *endpoint, gint64 deadline,
                                    GCancellable *cancellable, GError **error)
{
    g_autoptr(GSocketClient) client = g_socket_client_new();
    g_socket_client_set_enable_proxy(client, FALSE);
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
