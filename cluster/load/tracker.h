/* Turns successive measurements into rates, over each server's own report times. */
#pragma once

#include "cluster/load/load.h"
#include "cluster/rows/own_reads.h"

typedef struct Tracker Tracker;

/* It borrows `own_reads`, and leaves those reads out of the rates. The caller owns the tracker. */
Tracker *tracker_new(OwnReads *own_reads);
void tracker_free(Tracker *tracker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tracker, tracker_free)

void tracker_set_topology(Tracker *tracker, Topology *topology);
/* Forgets the counters and keeps the history. Use it when the measurements come from a new source,
 * whose times cannot be compared with the old ones. */
void tracker_restart(Tracker *tracker);
void tracker_forget_history(Tracker *tracker);

/* The load after this measurement; or with NULL, the last figures again and a gap in the history.
 * It has not been judged. The caller owns a reference. */
Load *tracker_update(Tracker *tracker, const Measurement *measurement);
