#include "net/rpc/operation.h"

#include "base/cancel.h"
#include "base/error.h"

#define FIRST_PAUSE_SECONDS 0.02
#define LONGEST_PAUSE_SECONDS 1.0
/* A try with less time than this would end in a time-out, and hide the real cause. */
#define LEAST_TRY_SECONDS 0.25
/* Long enough for a quota that is set for each minute. */
#define QUOTA_SECONDS 120.0

enum {
    TRIES_AFTER_UNKNOWN_EXCEPTION = 3
};

Operation operation_new(const Cluster *cluster, GCancellable *cancellable)
{
    return (Operation){cluster, cancellable, .deadline = seconds_from_now(cluster->timeout)};
}

Operation operation_share(const Operation *operation, guint parts)
{
    gint64 now = g_get_monotonic_time();
    Operation part = *operation;
    part.deadline = now + (operation->deadline - now) / parts;
    return part;
}

gboolean operation_call(const Operation *operation, const char *address, const RpcCall *call,
                        Reply *reply, GError **error)
{
    const Cluster *cluster = operation->cluster;
    GError *failure = NULL;
    reply_clear(reply);
    servers_call(cluster->servers, address, call, reply, operation->deadline,
                 operation->cancellable, &failure);
    if (error_is(failure, ERROR_NO_HOST) &&
        !g_ptr_array_find(cluster->target.seeds, address, NULL)) {
        g_clear_error(&failure);
        cluster_fail(
            &failure, ERROR_NO_HOST,
            "the cluster calls one of its servers %s, and this machine cannot find that name. "
            "Add it to /etc/hosts, or reach the cluster's network with --proxy",
            servers_endpoint(cluster->servers, address)->host);
    }
    return call_succeeded(&failure, error);
}

/* Counts a failure, and returns the pause after it. */
static double next_pause(Operation *operation)
{
    guint doublings = MIN(operation->failures, 10);
    operation->failures++;
    return MIN(FIRST_PAUSE_SECONDS * (1 << doublings), LONGEST_PAUSE_SECONDS);
}

gboolean operation_retry(Operation *operation, GError **failure)
{
    double pause = next_pause(operation);
    gboolean is_transient =
        error_is_transient(*failure) || (error_is(*failure, ERROR_INTERNAL) &&
                                         operation->failures <= TRIES_AFTER_UNKNOWN_EXCEPTION);
    if (!is_transient || seconds_from_now(pause + LEAST_TRY_SECONDS) > operation->deadline)
        return FALSE;
    g_clear_error(failure);
    return cancellable_sleep_until(operation->cancellable, seconds_from_now(pause), failure);
}

gboolean operation_await_quota(Operation *operation, double seconds, GError **failure)
{
    gint64 now = g_get_monotonic_time();
    if (!operation->throttled_since)
        operation->throttled_since = now;
    if ((double)(now - operation->throttled_since) / G_USEC_PER_SEC + seconds > QUOTA_SECONDS) {
        error_advise(failure, "`list_quotas` in hbase shell shows the limits");
        return FALSE;
    }
    /* Before HBase 2.6, a wait of under a second is named as 0. */
    double least = next_pause(operation);
    double pause = MAX(seconds, least);
    operation->deadline = seconds_from_now(pause + operation->cluster->timeout);
    g_clear_error(failure);
    return cancellable_sleep_until(operation->cancellable, seconds_from_now(pause), failure);
}
