/* Finds keys in the calls that a region server is handling, which its status page lists. That page
 * also holds cell values. Only the row keys are kept. */
#pragma once

#include "cluster/access.h"
#include "cluster/load/live.h"

/* As LiveLoad.poll_calls. */
void in_flight_poll(const Access *access, CallPoll *poll);

/* Adds the keys that one call, in protobuf's text form, reads or writes in the named region. */
void in_flight_parse(const char *call, const char *region_name, Measure measure, gint64 time,
                     ProbedKeys *probed);
