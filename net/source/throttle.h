/* A cap on rows a second, shared by all the threads that use a source. */
#pragma once

#include <gio/gio.h>

typedef struct Throttle Throttle;

/* With a rate of 0 it never waits. */
Throttle *throttle_new(guint64 rate);
void throttle_free(Throttle *throttle);

/* The most of `rows` to ask for at once: a tenth of a second's worth. */
guint throttle_portion(const Throttle *throttle, guint rows);
/* Waits until the rows that have been paid for are within the cap. */
gboolean throttle_wait(Throttle *throttle, GCancellable *cancellable, GError **error);
void throttle_pay(Throttle *throttle, guint rows);
