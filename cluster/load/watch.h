/* Samples a cluster's load on a thread of its own, and keeps the probes made meanwhile. Any thread
 * may use a watch. The main loop is woken at each new load. */
#pragma once

#include "cluster/load/live.h"
#include "cluster/load/load.h"
#include "cluster/load/probe_report.h"

typedef struct Watch Watch;

/* Copies the options. The caller owns a reference, and the last one stops the thread. */
Watch *watch_start(Source *source, const MeterOptions *options);
Watch *watch_ref(Watch *watch);
void watch_unref(Watch *watch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Watch, watch_unref)

/* NULL for every table. */
const char *watch_table(const Watch *watch);
/* Between samples; 0, as at first, for as often as there are new figures. */
void watch_set_interval(Watch *watch, double seconds);
/* From now on, its loads have no earlier samples, so its memory does not grow. */
void watch_drop_history(Watch *watch);

/* For a source that is not live: makes this the latest load, and these its probes. */
void watch_show(Watch *watch, Load *load, const GPtrArray *probes);

/* NULL before the first. The caller owns a reference. */
Load *watch_latest(Watch *watch);

/* Waits for a load that has rates or a problem, and whose serial is above `after`. It fails if the
 * regions could not be read. The caller owns a reference. */
Load *watch_await(Watch *watch, guint64 after, GCancellable *cancellable, GError **error);

/* The same for the first load, whether or not it has rates yet. */
Load *watch_await_any(Watch *watch, GCancellable *cancellable, GError **error);

/* Only the last few probes are kept. The caller owns the array of ProbeReport, oldest first. */
void watch_add_probe(Watch *watch, ProbeReport *report);
GPtrArray *watch_probes(Watch *watch);
