/* The two kinds of error: the user's and the cluster's. Cancellation is G_IO_ERROR_CANCELLED. */
#pragma once

#include <gio/gio.h>

/* A mistake in something that the user wrote: an option, a query or a file. */
#define USER_ERROR user_error_quark()
GQuark user_error_quark(void);

typedef enum {
    USER_ERROR_INVALID,
} UserError;

/* Sets `error` and returns FALSE, so that a caller can return the result. */
gboolean user_fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* What can go wrong in asking a cluster. */
#define CLUSTER_ERROR cluster_error_quark()
GQuark cluster_error_quark(void);

typedef enum {
    ERROR_NO_HOST,
    ERROR_UNREACHABLE,
    ERROR_CLOSED,
    ERROR_TIMED_OUT,
    ERROR_MALFORMED,
    ERROR_TOO_LARGE,
    ERROR_TLS,
    ERROR_DENIED,         /* there are no credentials, or they were refused */
    ERROR_FOREIGN,        /* what answered is not a gateway in this mode */
    ERROR_RPC_PORT,       /* it is a master or a region server */
    ERROR_ZOOKEEPER_PORT, /* it is ZooKeeper */
    ERROR_UNKNOWN_METHOD,
    ERROR_INTERNAL,    /* the gateway failed, and only its own log says why */
    ERROR_REFUSED,     /* HBase answered with an exception */
    ERROR_UNAVAILABLE, /* the same, but temporary, as when a region is moving */
    ERROR_FORBIDDEN,   /* HBase knows the user, who lacks the right to this */
    ERROR_THROTTLED,   /* a server did nothing, because of a quota or the size of its reply */
    ERROR_UNASSIGNED,  /* a region is closed, and stays so */
    ERROR_NO_TABLE,
    ERROR_NO_FAMILY,
    ERROR_DISABLED,
    ERROR_NO_METRICS,
    ERROR_MISFIT, /* the scheme does not describe the table's keys */
} ClusterError;

/* Sets `error`, unless it is set already, and returns FALSE. */
gboolean cluster_fail(GError **error, ClusterError code, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

gboolean error_is(const GError *error, ClusterError code);

/* Moves `*failure`, if there is one, to `error`. TRUE if there was none. */
gboolean call_succeeded(GError **failure, GError **error);
/* Whether asking again later may succeed. */
gboolean error_is_transient(const GError *error);
/* Whether HBase answered, and will not do it. */
gboolean error_is_refusal(const GError *error);
gboolean error_is_cancel(const GError *error);
/* Appends "; " and the advice to the message of an error that is set. */
void error_advise(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
