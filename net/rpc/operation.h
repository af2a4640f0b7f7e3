/* One request of a Source. It may take several calls and tries, which share one deadline until
 * one of them makes progress. */
#pragma once

#include "cluster/rows/read_costs.h"
#include "net/rpc/location.h"
#include "net/rpc/target.h"
#include "net/rpc/wire/servers.h"

/* What all operations on a cluster share. */
typedef struct {
    Target target;
    Servers *servers;
    LocationCache *cache;
    ReadCosts *costs;
    double timeout;
} Cluster;

typedef struct {
    const Cluster *cluster;
    GCancellable *cancellable;
    gint64 deadline;
    guint failures;         /* so far */
    gint64 throttled_since; /* 0 if no quota has stopped it */
} Operation;

Operation operation_new(const Cluster *cluster, GCancellable *cancellable);
/* A part of it, with an equal share of the time that is left for this many parts. */
Operation operation_share(const Operation *operation, guint parts);

gboolean operation_call(const Operation *operation, const char *address, const RpcCall *call,
                        Reply *reply, GError **error);
/* If the failure is transient and there is time left, waits a little, clears it and returns TRUE.
 */
gboolean operation_retry(Operation *operation, GError **failure);
/* After ERROR_THROTTLED: waits so long, clears the failure, starts the time-out again and
 * returns TRUE. It gives up if the quota would allow nothing for too long. */
gboolean operation_await_quota(Operation *operation, double seconds, GError **failure);
