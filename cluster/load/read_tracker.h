/* Turns successive readings of the servers' counters into each table's bytes and read times. */
#pragma once

#include "cluster/load/load.h"
#include "cluster/rows/own_reads.h"

typedef struct ReadTracker ReadTracker;

/* It borrows `own_reads`. Those reads count in the figures, but make no table heavy or slow. The
 * caller owns the tracker. */
ReadTracker *read_tracker_new(OwnReads *own_reads);
void read_tracker_free(ReadTracker *tracker);

/* Takes one reading of every server. `load` is the latest. */
void read_tracker_update(ReadTracker *tracker, const ServerCounters *servers, guint count,
                         const Load *load);
/* Gives a load that is not yet judged the latest figures of its tables. */
void read_tracker_fill(const ReadTracker *tracker, Load *load);
