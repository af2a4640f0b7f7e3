/* The two ways to find the keys behind a region's present load, and what all probes share. */
#pragma once

#include "cluster/load/probe_parameters.h"
#include "cluster/load/probe_report.h"
#include "cluster/load/probed_keys.h"

/* A report that says only which region and measure it is of. The caller owns a reference. */
ProbeReport *probe_begin_report(const Probe *probe);

/* Adds the keys of the rows that have a timestamp in `window`, with a keys-only scan. */
void collect_recent_writes(const Probe *probe, Span window, gint64 deadline, ProbedKeys *probed);

/* Looks at the calls that the region is serving, until it has this many or until the deadline. */
void collect_calls_in_flight(const Probe *probe, guint calls, gint64 deadline, ProbedKeys *probed);

/* How many calls each address has sent. The caller owns the table. */
GHashTable *clients_new(void);
/* `client` may be NULL. */
void clients_count(GHashTable *clients, const char *client);
/* The one that sent more than half of the `calls`, escaped, or NULL. It lives in `arena`. */
const char *clients_main(GHashTable *clients, guint calls, GStringChunk *arena);

/* The time at which this share of what is left will have passed. */
gint64 part_until(gint64 deadline, double share);

/* The pauses between a probe's calls, so that it adds little load to a busy server. */
typedef struct {
    gint64 deadline;
    gint64 quickest; /* of the calls so far; 0 before any */
} Pace;

/* Pauses after a call that began at `began`: as long as the call took, but at most half of the time
 * left. Pauses longer if the server has slowed. FALSE if there is no time for another call. */
gboolean pace_rest(Pace *pace, gint64 began, ProbedKeys *probed, GCancellable *cancellable);
