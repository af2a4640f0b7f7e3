#include "cluster/rows/call_window.h"

#include "base/cancel.h"
#include "base/lock.h"

enum {
    FIRST_ROWS = 8
};

#define COUNTING_SECONDS 3.0
#define CANCEL_CHECK_SECONDS 0.05

struct CallWindow {
    GMutex lock;
    GCond call_ended;
    guint size, largest_size;
    guint taken;
    gint64 counted_from;
    guint64 counted_rows;
};

CallWindow *call_window_new(void)
{
    CallWindow *window = g_new0(CallWindow, 1);
    g_mutex_init(&window->lock);
    g_cond_init(&window->call_ended);
    window->size = FIRST_ROWS;
    window->largest_size = G_MAXINT32;
    return window;
}

void call_window_free(CallWindow *window)
{
    g_cond_clear(&window->call_ended);
    g_mutex_clear(&window->lock);
    g_free(window);
}

static double seconds_counted(const CallWindow *window)
{
    return (double)(g_get_monotonic_time() - window->counted_from) / G_USEC_PER_SEC;
}

guint call_window_take(CallWindow *window, guint rows, GCancellable *cancellable, GError **error)
{
    LOCK_FOR_SCOPE(&window->lock);
    while (window->taken + MIN(rows, window->size) > window->size) {
        if (g_cancellable_set_error_if_cancelled(cancellable, error))
            return 0;
        g_cond_wait_until(&window->call_ended, &window->lock,
                          seconds_from_now(CANCEL_CHECK_SECONDS));
    }
    if (seconds_counted(window) > COUNTING_SECONDS) {
        window->counted_from = g_get_monotonic_time();
        window->counted_rows = 0;
    }
    window->taken += MIN(rows, window->size);
    return MIN(rows, window->size);
}

void call_window_return(CallWindow *window, guint rows, guint done)
{
    LOCK_FOR_SCOPE(&window->lock);
    window->taken -= rows;
    window->counted_rows += done;
    /* A quota lets one second's rows through at once, and the others at its rate. */
    double each_second = (double)window->counted_rows / (1 + seconds_counted(window));
    window->size = MAX(window->size, (guint)MIN(each_second / 2, window->largest_size));
    g_cond_broadcast(&window->call_ended);
}

void call_window_shrink(CallWindow *window, guint rows)
{
    LOCK_FOR_SCOPE(&window->lock);
    window->size = 1;
    window->largest_size = CLAMP(rows / 2, 1, window->largest_size);
    window->counted_rows = 0;
}
