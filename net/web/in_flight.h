/* Finds keys in the calls that a region server is handling, which its status page lists. That page
 * also holds cell values. Only the row keys are kept. */
#pragma once

#include "cluster/access.h"
#include "cluster/load/live.h"

/* As LiveLoad.poll_calls. */
void in_flight_poll(const Access *access, CallPoll *poll);

/* Adds the keys that one call, in protobuf's text form, reads or writes in a set of regions.
 * Returns the encoded name of the last of them that had a key, or NULL. */
const char *in_flight_parse(const char *call, GHashTable *regions, Measure measure, gint64 time,
                            ProbedKeys *probed);
