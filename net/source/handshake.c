#include "net/source/handshake.h"

#include "net/error.h"

static gboolean allows(Pin pin, gboolean second)
{
    return pin == PIN_NONE || (pin == PIN_SECOND) == second;
}

/* Only calls that the two services do not share under one name with different arguments. */
static const Service *identify(Wire *wire, GError **error)
{
    g_autoptr(GError) failure = NULL;
    wire_begin(wire, "getThriftServerType");
    gint32 type = wire_call(wire, T_I32) ? wire_i32(wire) : 0;
    if (wire_end(wire, &failure))
        return type == 1 ? &THRIFT1_SERVICE : &THRIFT2_SERVICE;

    /* Before HBase 2.3, see which service's table list it knows. */
    const Service *const services[] = {&THRIFT1_SERVICE, &THRIFT2_SERVICE};
    for (gsize i = 0; i < 2 && net_error_is(failure, NET_ERROR_UNKNOWN_METHOD); i++) {
        g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
        g_clear_error(&failure);
        if (services[i]->tables(wire, names, &failure))
            return services[i];
    }
    if (net_error_is(failure, NET_ERROR_UNKNOWN_METHOD))
        net_fail(error, NET_ERROR_UNKNOWN_METHOD,
                 "%s speaks Thrift but cannot list tables: it is another service, or a Thrift2 "
                 "gateway older than HBase 2.2 (--thrift 2 skips this check)",
                 wire->transport->endpoint->label);
    else
        net_succeeded(&failure, error);
    return NULL;
}

static const Service *accept_service(Wire *wire, Pin pin, GError **error)
{
    g_autoptr(GError) failure = NULL;
    const Service *service = identify(wire, &failure);
    if (pin == PIN_SECOND && net_error_is(failure, NET_ERROR_UNKNOWN_METHOD))
        return &THRIFT2_SERVICE;
    if (service && !allows(pin, service == &THRIFT2_SERVICE))
        net_fail(&failure, NET_ERROR_REFUSED, "%s serves %s, but --thrift asks for the other",
                 wire->transport->endpoint->label, service->name);
    return net_succeeded(&failure, error) ? service : NULL;
}

Wire *handshake(Endpoint *endpoint, const SourceOptions *options, const Service **service,
                GCancellable *cancellable, GError **error)
{
    gboolean pinned = options->transport != PIN_NONE || options->protocol != PIN_NONE;
    const char *advice = pinned ? "try without --transport and --protocol"
                                : "it may be another service, or a gateway that wants Kerberos";
    gint64 deadline = endpoint_deadline(endpoint);
    g_autoptr(GError) failure = NULL;
    /* In this order a gateway in another mode hangs up at once. Sent a frame first, a plain one
     * would wait for more. */
    for (guint mode = 0; mode < 4; mode++) {
        endpoint->framed = mode >= 2;
        endpoint->compact = mode % 2 == 1;
        if (!allows(options->transport, endpoint->framed) ||
            !allows(options->protocol, endpoint->compact))
            continue;
        g_autoptr(Wire) wire = wire_new(endpoint);
        wire_prepare(wire, cancellable);
        wire->deadline = deadline;
        g_clear_error(&failure);
        *service = accept_service(wire, options->service, &failure);
        wire->deadline = 0;
        if (*service)
            return g_steal_pointer(&wire);
        if (!net_error_is(failure, NET_ERROR_CLOSED) || wire->transport->received) {
            if (net_error_is(failure, NET_ERROR_TIMED_OUT))
                net_fail(error, NET_ERROR_TIMED_OUT, "%s; %s", failure->message, advice);
            else
                net_succeeded(&failure, error);
            return NULL;
        }
    }
    net_fail(error, NET_ERROR_CLOSED,
             "%s hung up on every Thrift greeting, so it is not a Thrift gateway in a mode that "
             "was tried; %s",
             endpoint->label, pinned ? advice : "the usual port is 9090");
    return NULL;
}
