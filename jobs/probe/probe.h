/* Finds the keys behind a region's load. It makes one short call at a time, with pauses. */
#pragma once

#include "cluster/load/probe_parameters.h"
#include "cluster/load/probe_report.h"
#include "jobs/core/context.h"

/* A probe with the context's source and scheme, and the usual budget. Filtered rows count as reads.
 * It borrows from its arguments. */
Probe probe_for(const Context *context, const Load *load, guint place, Measure measure);

/* It also returns a report when it finds nothing. The caller owns a reference. */
ProbeReport *probe_run(const Probe *probe, GError **error);

/* The last of `reports` that is of this region and measure, or NULL. The caller owns a reference.
 */
ProbeReport *probe_find_last(const GPtrArray *reports, const char *region_name, Measure measure);
