/* An incident as a row of a job's answer. */
#pragma once

#include "cluster/load/incident.h"
#include "jobs/core/sink.h"

extern const JobColumn INCIDENT_COLUMNS[];

/* People see its times in `zone`. An incident that has not ended has no `to`. */
gboolean incident_add_row(const Incident *incident, gboolean has_ended, GTimeZone *zone, Sink *sink,
                          GError **error);
