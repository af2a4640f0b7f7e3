/* Finds keys in the calls that a region server is handling, which its status page lists. That page
 * also holds cell values. Only the row keys are kept. */
#pragma once

#include "cluster/load/probe_parameters.h"
#include "cluster/load/probed_keys.h"

/* Polls the page until it has seen this many calls to the region, or until the deadline. */
void in_flight_collect(const Probe *probe, guint calls, gint64 deadline, SeenKeys *seen);

/* Adds the keys that one call, in protobuf's text form, reads or writes in the named region. */
void in_flight_parse(const char *call, const char *region_name, Measure measure, gint64 time,
                     SeenKeys *seen);
