/* What can go wrong in asking a cluster. Cancellation is G_IO_ERROR_CANCELLED. */
#pragma once

#include <gio/gio.h>

#define NET_ERROR net_error_quark()
GQuark net_error_quark(void);

typedef enum {
    NET_ERROR_NO_HOST,
    NET_ERROR_UNREACHABLE,
    NET_ERROR_CLOSED,
    NET_ERROR_TIMED_OUT,
    NET_ERROR_MALFORMED,
    NET_ERROR_TOO_LARGE,
    NET_ERROR_TLS,
    NET_ERROR_DENIED,         /* there are no credentials, or they were refused */
    NET_ERROR_FOREIGN,        /* what answered is not a gateway in this mode */
    NET_ERROR_RPC_PORT,       /* it is a master or a region server */
    NET_ERROR_ZOOKEEPER_PORT, /* it is ZooKeeper */
    NET_ERROR_UNKNOWN_METHOD,
    NET_ERROR_INTERNAL,    /* the gateway failed, and only its own log says why */
    NET_ERROR_REFUSED,     /* HBase answered with an exception */
    NET_ERROR_UNAVAILABLE, /* the same, but temporary, as when a region is moving */
    NET_ERROR_FORBIDDEN,   /* HBase knows the user, who lacks the right to this */
    NET_ERROR_THROTTLED,   /* a server did nothing, because of a quota or the size of its reply */
    NET_ERROR_UNASSIGNED,  /* a region is closed, and stays so */
    NET_ERROR_NO_TABLE,
    NET_ERROR_NO_FAMILY,
    NET_ERROR_DISABLED,
    NET_ERROR_NO_METRICS,
    NET_ERROR_MISFIT, /* the scheme does not describe the table's keys */
} NetError;

/* Sets `error`, unless it is set already, and returns FALSE. */
gboolean net_fail(GError **error, NetError code, const char *format, ...) G_GNUC_PRINTF(3, 4);

gboolean net_error_is(const GError *error, NetError code);

/* Moves `*failure`, if there is one, to `error`. TRUE if there was none. */
gboolean net_succeeded(GError **failure, GError **error);
/* Whether asking again later may succeed. */
gboolean net_error_may_pass(const GError *error);
/* Whether HBase answered, and will not do it. */
gboolean net_error_is_refusal(const GError *error);
gboolean net_error_is_cancel(const GError *error);
/* Appends "; " and the advice to the message of an error that is set. */
void net_advise(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
