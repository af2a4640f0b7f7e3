/* Holds the source of load figures. It looks for another when that one fails, as after a master's
 * failover, or when it leaves out a server that has some of the regions. */
#pragma once

#include "net/web/discover.h"

typedef struct {
    Discovery discovery;
    const char *table; /* borrowed; NULL for every table */
    Meter *meter;      /* NULL until one is found */
    gboolean is_new;   /* the last reading was the meter's first */

    GError *failure;    /* why there is no meter */
    gboolean failed;    /* the meter's last reading did */
    gint64 next_search; /* on the monotonic clock */
    gint64 pause;       /* between searches */
} MeterSlot;

/* The caller owns the reading. */
Reading *meter_slot_read(MeterSlot *slot, const Layout *layout, GCancellable *cancellable,
                         GError **error);
void meter_slot_clear(MeterSlot *slot);
