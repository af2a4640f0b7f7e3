/* The times in a recording. They are those of the machine's clock, but they never go back, and do
 * not follow a short jump. All are in milliseconds. */
#pragma once

#include "cluster/load/load.h"
#include "offline/recording/database.h"

enum {
    CLOCK_TOLERANCE = 10000 /* a smaller difference between two clocks is not a jump */
};

typedef struct {
    gint64 opened_end; /* where the recording ended before this run */
    /* On the monotonic clock, or 0: */
    gint64 last_load;
    gint64 differs_since; /* when the machine's clock began to differ from the recording's */
} RecordingClock;

typedef struct {
    gint64 time;  /* to store the load at */
    gint64 moved; /* how far the end of the recording was moved back; usually 0 */
} ClockStep;

/* For the next load of a recording that ends at `end`. If a wrong clock put the last part of the
 * recording in the future, this also moves that part back. */
ClockStep recording_clock_step(RecordingClock *clock, Database *database, const Load *load,
                               gint64 end);

/* Whether the cluster's clock is known, and far from this machine's. */
gboolean recording_clock_is_doubtful(const Load *load);
