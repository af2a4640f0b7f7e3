/* Finds the rows that were just written to a region, with a keys-only scan of it. */
#pragma once

#include "cluster/load/probe_parameters.h"
#include "cluster/load/probed_keys.h"

/* Adds the keys of the rows that have a timestamp in `window`. */
void recent_writes_collect(const Probe *probe, Span window, gint64 deadline, SeenKeys *seen);
