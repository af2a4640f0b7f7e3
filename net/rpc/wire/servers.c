#include "net/rpc/wire/servers.h"

#include <string.h>

#include "base/cancel.h"
#include "base/error.h"
#include "base/lock.h"
#include "net/rpc/wire/link.h"

#define ADDRESS_LETTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_.:[]%"
#define CANCEL_CHECK_SECONDS 0.05

enum {
    MAX_ADDRESS = 262
};

typedef struct {
    Endpoint endpoint;
    GQueue idle[SERVICE_COUNT]; /* of Link, the most recently used first */
    guint busy;
    gboolean has_answered;
} Server;

struct Servers {
    Endpoint model;
    Security *security;
    GMutex lock;
    GCond call_ended;
    GHashTable *by_address;
};

static void free_server(gpointer data)
{
    Server *server = data;
    for (guint i = 0; i < SERVICE_COUNT; i++)
        g_queue_clear_full(&server->idle[i], (GDestroyNotify)link_free);
    endpoint_clear(&server->endpoint);
    g_free(server);
}

Servers *servers_new(const Endpoint *model, Security *security)
{
    Servers *servers = g_new0(Servers, 1);
    servers->model = *model;
    servers->security = security;
    g_mutex_init(&servers->lock);
    g_cond_init(&servers->call_ended);
    servers->by_address = g_hash_table_new_full(NULL, NULL, NULL, free_server);
    return servers;
}

void servers_free(Servers *servers)
{
    g_hash_table_unref(servers->by_address);
    g_cond_clear(&servers->call_ended);
    g_mutex_clear(&servers->lock);
    g_free(servers);
}

const char *address_parse(Bytes text, guint16 usual_port)
{
    if (text.length == 0 || text.length > MAX_ADDRESS)
        return NULL;
    g_autofree char *copy = bytes_to_text(text);
    if (strspn(copy, ADDRESS_LETTERS) != text.length)
        return NULL;
    g_autoptr(GSocketConnectable) parsed = g_network_address_parse(copy, usual_port, NULL);
    const char *host = parsed ? g_network_address_get_hostname(G_NETWORK_ADDRESS(parsed)) : "";
    guint16 port = parsed ? g_network_address_get_port(G_NETWORK_ADDRESS(parsed)) : 0;
    if (!*host || strpbrk(host, "[]") || port == 0)
        return NULL;
    g_autofree char *address = g_strdup_printf(strchr(host, ':') ? "[%s]:%u" : "%s:%u", host, port);
    return g_intern_string(address);
}

const char *address_of_server(const Pb__ServerName *name)
{
    return name && name->port <= G_MAXUINT16
               ? address_parse(bytes_of(name->host_name), (guint16)name->port)
               : NULL;
}

static Server *server_at(Servers *servers, const char *address)
{
    LOCK_FOR_SCOPE(&servers->lock);
    Server *server = g_hash_table_lookup(servers->by_address, address);
    if (!server) {
        server = g_new0(Server, 1);
        server->endpoint = servers->model;
        endpoint_parse(&server->endpoint, address, NULL);
        server->endpoint.access = servers->model.access;
        g_hash_table_insert(servers->by_address, (char *)address, server);
    }
    return server;
}

const Endpoint *servers_endpoint(Servers *servers, const char *address)
{
    return &server_at(servers, address)->endpoint;
}

static Link *take_link(Servers *servers, Server *server, Service service, gint64 deadline,
                       GCancellable *cancellable, GError **error)
{
    LOCK_FOR_SCOPE(&servers->lock);
    while (server->busy == SERVERS_CALLS_EACH) {
        if (g_cancellable_set_error_if_cancelled(cancellable, error))
            return NULL;
        if (g_get_monotonic_time() > deadline) {
            cluster_fail(error, ERROR_TIMED_OUT,
                         "%s did not answer within %g s (to wait longer, raise --timeout)",
                         server->endpoint.label, server->endpoint.timeout);
            return NULL;
        }
        g_cond_wait_until(&servers->call_ended, &servers->lock,
                          seconds_from_now(CANCEL_CHECK_SECONDS));
    }
    server->busy++;
    Link *link = g_queue_pop_head(&server->idle[service]);
    return link ? link : link_new(&server->endpoint, service, servers->security);
}

gboolean servers_call(Servers *servers, const char *address, const RpcCall *call, Reply *reply,
                      gint64 deadline, GCancellable *cancellable, GError **error)
{
    Server *server = server_at(servers, address);
    Link *link = take_link(servers, server, call->service, deadline, cancellable, error);
    if (!link)
        return FALSE;
    gboolean done = link_call(link, call, reply, deadline, cancellable, error);
    LOCK_FOR_SCOPE(&servers->lock);
    g_queue_push_head(&server->idle[call->service], link);
    server->busy--;
    server->has_answered |= done;
    g_cond_broadcast(&servers->call_ended);
    return done;
}

GPtrArray *servers_known(Servers *servers)
{
    LOCK_FOR_SCOPE(&servers->lock);
    GPtrArray *addresses = g_ptr_array_new();
    GHashTableIter each;
    gpointer address = NULL;
    gpointer server = NULL;
    for (g_hash_table_iter_init(&each, servers->by_address);
         g_hash_table_iter_next(&each, &address, &server);)
        if (((const Server *)server)->has_answered)
            g_ptr_array_add(addresses, address);
    return addresses;
}
