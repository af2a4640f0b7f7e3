/* Where a gateway is, and how to talk to it. */
#pragma once

#include <gio/gio.h>

#include "cluster/access.h"

typedef struct {
    char *host;
    guint16 port;
    char *label;          /* host:port, for messages */
    double timeout;       /* seconds allowed for each call */
    char *url;            /* of a gateway in HTTP mode, and else NULL */
    const char *expected; /* what should be running there, for messages; NULL for a gateway */
    gboolean sasl;
    gboolean framed;
    gboolean compact;
    gboolean verbose; /* keep Java's stack traces in errors */
    Access access;
} Endpoint;

/* Fills `host`, `port` and `label` from HOST[:PORT] or [IPV6]:PORT, and `url` too from
 * http(s)://... */
gboolean endpoint_parse(Endpoint *endpoint, const char *target, GError **error);
/* Whether it would parse. Unlike parsing, this interns nothing. */
gboolean endpoint_check(const char *target, GError **error);
void endpoint_clear(Endpoint *endpoint);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Endpoint, endpoint_clear)

/* The monotonic time by which a call that starts now must end. */
gint64 endpoint_deadline(const Endpoint *endpoint);

/* Looks the name up and connects, both by `deadline`. The caller owns the connection. */
GSocketConnection *endpoint_connect(const Endpoint *endpoint, gint64 deadline,
                                    GCancellable *cancellable, GError **error);
