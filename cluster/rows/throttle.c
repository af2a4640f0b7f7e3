#include "cluster/rows/throttle.h"

#include "base/cancel.h"
#include "base/lock.h"

struct Throttle {
    guint64 rate;
    GMutex lock;
    gint64 free_at;
};

Throttle *throttle_new(guint64 rate)
{
    Throttle *throttle = g_new0(Throttle, 1);
    throttle->rate = rate;
    g_mutex_init(&throttle->lock);
    return throttle;
}

void throttle_free(Throttle *throttle)
{
    g_mutex_clear(&throttle->lock);
    g_free(throttle);
}

guint throttle_portion(const Throttle *throttle, guint rows)
{
    return throttle->rate ? (guint)CLAMP(throttle->rate / 10, 1, rows) : rows;
}

static gint64 free_at(Throttle *throttle)
{
    LOCK_FOR_SCOPE(&throttle->lock);
    return throttle->free_at;
}

gboolean throttle_wait(Throttle *throttle, GCancellable *cancellable, GError **error)
{
    for (gint64 time; throttle->rate && (time = free_at(throttle)) > g_get_monotonic_time();)
        if (!cancellable_sleep_until(cancellable, time, error))
            return FALSE;
    return TRUE;
}

void throttle_count(Throttle *throttle, guint rows)
{
    if (!throttle->rate)
        return;
    LOCK_FOR_SCOPE(&throttle->lock);
    /* The time that the call took shortens the wait. Idle time before it does not. */
    gint64 cost = (gint64)((guint64)rows * G_USEC_PER_SEC / throttle->rate);
    throttle->free_at = MAX(throttle->free_at, g_get_monotonic_time() - cost / 2) + cost;
}
