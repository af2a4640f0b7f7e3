#include "net/rpc/zookeeper.h"

#include <zookeeper/zookeeper.h>

#include "base/error.h"
#include "net/transport/library.h"
#include "net/transport/tunnel.h"

#define LIBRARY "libzookeeper_mt.so.2"

enum {
    SESSION_MILLISECONDS = 30000,
    CANCEL_CHECK_MICROSECONDS = 50000,
};

#define FUNCTIONS(X)                                                                               \
    X(zookeeper_init) X(zookeeper_close) X(zoo_aget) X(zoo_set_debug_level) X(zerror)

typedef struct {
    FUNCTIONS(LIBRARY_POINTER)
} Library;

/* A read, which the library's own thread completes. */
typedef struct {
    const Node *node;
    GAsyncQueue *completed;
    int result;
} Read;

static gpointer open_library(gpointer data)
{
    Library *library = data;
    if (!library_open(LIBRARY, (const char *[]){FUNCTIONS(LIBRARY_NAME) NULL}, library))
        return NULL;
    library->zoo_set_debug_level(0);
    return library;
}

static const Library *open_once(GError **error)
{
    static GOnce once = G_ONCE_INIT;
    static Library library;
    if (!g_once(&once, open_library, &library))
        cluster_fail(error, ERROR_UNKNOWN_METHOD,
                     "asking ZooKeeper needs " LIBRARY
                     "; install it, or name a master with -c hbase+rpc://HOST");
    return once.retval;
}

static void complete(int result, const char *value, int length,
                     const struct Stat *stat G_GNUC_UNUSED, const void *data)
{
    Read *read = (Read *)data;
    read->result = result;
    if (result == ZOK && length > 0)
        g_string_append_len(read->node->data, value, length);
    g_async_queue_push(read->completed, read);
}

static gboolean await_read(const Endpoint *server, GAsyncQueue *completed, gint64 deadline,
                           GCancellable *cancellable, GError **error)
{
    while (!g_async_queue_timeout_pop(completed, CANCEL_CHECK_MICROSECONDS)) {
        if (g_cancellable_set_error_if_cancelled(cancellable, error))
            return FALSE;
        if (g_get_monotonic_time() > deadline)
            return cluster_fail(error, ERROR_TIMED_OUT,
                                "%s did not answer in time; is it ZooKeeper's client port?",
                                server->label);
    }
    return TRUE;
}

static gboolean check_read(const Library *library, const Endpoint *server, const Read *read,
                           GError **error)
{
    if (read->result == ZOK || read->result == ZNONODE)
        return TRUE;
    if (read->result == ZNOAUTH || read->result == ZAUTHFAILED)
        return cluster_fail(error, ERROR_DENIED,
                            "ZooKeeper at %s does not let everyone read %s; name a master with -c "
                            "hbase+rpc://HOST",
                            server->label, read->node->path);
    return cluster_fail(
        error, ERROR_CLOSED,
        "%s did not answer as ZooKeeper does (%s); is it ZooKeeper's client port, and "
        "is most of the quorum up?",
        server->label, library->zerror(read->result));
}

static gboolean read_nodes(const Library *library, const Endpoint *server, const char *address,
                           const Node *nodes, guint count, gint64 deadline,
                           GCancellable *cancellable, GError **error)
{
    zhandle_t *session =
        library->zookeeper_init(address, NULL, SESSION_MILLISECONDS, NULL, NULL, ZOO_READONLY);
    if (!session)
        return cluster_fail(error, ERROR_UNREACHABLE, "cannot reach ZooKeeper at %s: %s",
                            server->label, g_strerror(errno));
    g_autoptr(GAsyncQueue) completed = g_async_queue_new();
    g_autofree Read *reads = g_new(Read, count);
    for (guint i = 0; i < count; i++) {
        reads[i] = (Read){&nodes[i], completed, ZOK};
        g_string_truncate(nodes[i].data, 0);
        int result = library->zoo_aget(session, nodes[i].path, FALSE, complete, &reads[i]);
        if (result != ZOK)
            complete(result, NULL, 0, NULL, &reads[i]);
    }
    gboolean done = TRUE;
    for (guint i = 0; done && i < count; i++)
        done = await_read(server, completed, deadline, cancellable, error);
    /* This ends the library's threads, so nothing uses `reads` afterwards. */
    library->zookeeper_close(session);
    for (guint i = 0; done && i < count; i++)
        done = check_read(library, server, &reads[i], error);
    return done;
}

/* IP:PORT, as the library takes it. The caller frees it. */
static char *numeric_address(GSocketAddress *address)
{
    GInetSocketAddress *inet = G_INET_SOCKET_ADDRESS(address);
    g_autofree char *host = g_inet_address_to_string(g_inet_socket_address_get_address(inet));
    return g_strdup_printf("%s:%u", host, g_inet_socket_address_get_port(inet));
}

/* The library knows no proxy, looks names up with no deadline, and does not say why it cannot
 * connect. So a connection is made here first, and the library gets an address that works. */
gboolean zookeeper_read(const Endpoint *server, const Node *nodes, guint count, gint64 deadline,
                        GCancellable *cancellable, GError **error)
{
    const Library *library = open_once(error);
    g_autoptr(GSocketConnection) connection =
        library ? endpoint_connect(server, deadline, cancellable, error) : NULL;
    if (!connection)
        return FALSE;
    g_autoptr(GSocketAddress) address = NULL;
    g_autoptr(GError) failure = NULL;
    g_autoptr(Tunnel) tunnel =
        server->access.proxy ? tunnel_new(connection, &address, &failure) : NULL;
    if (!tunnel && !failure)
        address = g_socket_connection_get_remote_address(connection, &failure);
    g_clear_object(&connection);
    if (failure)
        return cluster_fail(error, ERROR_UNREACHABLE, "cannot reach ZooKeeper at %s: %s",
                            server->label, failure->message);
    g_autofree char *text = numeric_address(address);
    return read_nodes(library, server, text, nodes, count, deadline, cancellable, error);
}
