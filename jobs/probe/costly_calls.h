/* Collects the large or the slow reads of one server: from its log, or from the calls in flight. */
#pragma once

#include "cluster/load/probe_parameters.h"

/* The calls that were seen for one row. */
typedef struct {
    guint place;
    Bytes key; /* of a get, or where a scan starts; empty if the calls did not name it */
    guint calls;
    gint64 bytes, ms; /* of the largest and of the slowest; negative if that is not known */
} CostlyRow;

typedef struct {
    const Probe *probe;
    const ServerLoad *server;
    ReadTrouble trouble;
    GHashTable *regions; /* the encoded names of those to look at */

    GArray *rows;        /* of CostlyRow, the most costly first */
    GHashTable *clients; /* an address -> how many of the calls it sent */
    guint calls, polls;
    guint measured; /* rows, by costly_calls_measure_region */
    gboolean measured_all;
    GError *failure; /* why the last method gave nothing */
    GStringChunk *arena;
} CostlyCalls;

/* For the probe's region, or if it may move for all on that server of its table or of any table.
 * The region must have a server. The caller clears the result. */
CostlyCalls costly_calls_new(const Probe *probe, ReadTrouble trouble);
void costly_calls_clear(CostlyCalls *costly);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CostlyCalls, costly_calls_clear)

/* Each replaces what has been collected, and returns whether it has found a row. */
gboolean costly_calls_read_log(CostlyCalls *costly, gint64 deadline);
/* A call in flight has no size, so for heavy reads the rows are measured, and the large ones kept.
 */
gboolean costly_calls_poll(CostlyCalls *costly, gint64 deadline);
/* For when no call was seen: adds the large rows that a bounded scan of a region finds, each as one
 * call. */
gboolean costly_calls_measure_region(CostlyCalls *costly, guint place, gint64 deadline);
