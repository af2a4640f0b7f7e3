/* Finds a table's TTL for a user who may not read its descriptor. Phoenix's coprocessor tells
 * whether a cell will have expired at a given time, and the TTL follows from a few such answers. */
#pragma once

#include "cluster/rows/source.h"

typedef struct {
    Source *source;
    const char *table;
    GCancellable *cancellable;
    /* Seconds. The TTL is at least this, which is FAMILY_TTL_FOREVER if nothing expires. */
    gint32 least;
    gboolean is_exact;
    gboolean has_no_answer; /* as when the cell was deleted meanwhile */
} TtlProbe;

/* Asks about one cell of the row at `key`, until the TTL is exact, or is at least `seconds`, or
 * `has_no_answer` is set. It asks nothing if one of these is so already. */
gboolean ttl_probe_reach(TtlProbe *probe, Bytes key, const Cell *cell, gint64 seconds,
                         GError **error);
