/* How many rows the gets, or the puts, on one table may have on their way at a time.
 *
 * A call with more rows than a quota allows in a second is never accepted, or from HBase 2.6 on, it
 * stops all others for a long time. A gateway does not tell of that, and a put that times out
 * cannot be sent again. So the window starts small, and stays at half of the rows that have gone
 * through in a second. */
#pragma once

#include <gio/gio.h>

typedef struct CallWindow CallWindow;

CallWindow *call_window_new(void);
void call_window_free(CallWindow *window);

/* Waits for room, and returns how many of `rows` to send. 0 if it is cancelled. */
guint call_window_take(CallWindow *window, guint rows, GCancellable *cancellable, GError **error);
/* Ends a call that took room for `rows`, and got `done` of them through. */
void call_window_return(CallWindow *window, guint rows, guint done);
/* After a call of `rows` had no answer: it starts again from one row, and stays below that size. */
void call_window_shrink(CallWindow *window, guint rows);
