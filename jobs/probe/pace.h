/* The pauses between a probe's calls, so that it adds little load to a busy server. */
#pragma once

#include <gio/gio.h>

#include "cluster/load/probed_keys.h"

typedef struct {
    gint64 deadline;
    gint64 quickest; /* of the calls so far; 0 before any */
} Pace;

/* Pauses after a call that began at `began`: as long as the call took, but at most half of the time
 * left. Pauses longer if the server has slowed. FALSE if there is no time for another call. */
gboolean pace_rest(Pace *pace, gint64 began, SeenKeys *seen, GCancellable *cancellable);
