/* --stats: what a scan or a lookup has cost the cluster. */
#pragma once

#include "jobs/core/context.h"

#define STATS_HELP                                                                                 \
    "show the cost: RPC calls, rows read and filtered, and bytes (not through a Thrift gateway)"

typedef struct {
    const Source *source; /* NULL if they are not wanted */
    ReadCosts before;
} Stats;

/* Refuses a source that cannot tell. */
gboolean stats_check(const Source *source, GError **error);
/* Counts from now on. */
Stats stats_start(const Source *source);
/* Does nothing for stats that are all zero, as they were not started. */
void stats_report(const Stats *stats, Sink *sink);
