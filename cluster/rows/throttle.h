/* A cap on rows a second, shared by all the threads that use a source. */
#pragma once

#include <gio/gio.h>

typedef struct Throttle Throttle;

/* With a rate of 0 it never waits. */
Throttle *throttle_new(guint64 rate);
void throttle_free(Throttle *throttle);

/* How many of `rows` to ask for at once: at most what the cap allows in a tenth of a second. */
guint throttle_portion(const Throttle *throttle, guint rows);
/* Waits until the rows counted so far are within the cap. */
gboolean throttle_wait(Throttle *throttle, GCancellable *cancellable, GError **error);
void throttle_count(Throttle *throttle, guint rows);
