#include "jobs/probe/pace.h"

#include "base/cancel.h"

enum {
    SHORTEST_REST = 1000, /* microseconds, as is the next */
    SLOW_CALL = 200000,
    SLOW_FACTOR = 4,
};

gboolean pace_rest(Pace *pace, gint64 began, SeenKeys *seen, GCancellable *cancellable)
{
    gint64 now = g_get_monotonic_time();
    gint64 took = now - began;
    pace->quickest = pace->quickest ? MIN(pace->quickest, took) : took;
    gboolean slowed = took > MAX(SLOW_CALL, SLOW_FACTOR * pace->quickest);
    /* The first call may be long, because it skips all the old rows of the region. The pause
     * after it must leave time for more calls. */
    gint64 rest = slowed ? took * SLOW_FACTOR : MIN(took, (pace->deadline - now) / 2);
    gint64 next = now + MAX(rest, SHORTEST_REST);
    seen->backed_off |= slowed;
    return next < pace->deadline && cancellable_sleep_until(cancellable, next, NULL);
}
