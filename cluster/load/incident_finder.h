/* Turns a series of judged loads into incidents. Trouble that stops and soon comes back is one
 * incident. docs/debug-a-hot-region.md gives the rules. */
#pragma once

#include "cluster/load/incident.h"

enum {
    INCIDENT_CALM = 60000 /* milliseconds without trouble that end an incident */
};

typedef struct IncidentFinder IncidentFinder;

/* The caller owns the finder. */
IncidentFinder *incident_finder_new(void);
void incident_finder_free(IncidentFinder *finder);

/* Lets an incident that an earlier run found go on. */
void incident_finder_resume(IncidentFinder *finder, Incident *incident);

/* The incidents that this load begins or continues. Its rates are those from `began` to `ended`.
 * The caller owns the array; later calls change the incidents in it. */
GPtrArray *incident_finder_update(IncidentFinder *finder, const Load *load, gint64 began,
                                  gint64 ended);
