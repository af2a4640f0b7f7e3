/* The tables `incidents` and `gaps`. */
#pragma once

#include "cluster/load/past.h"
#include "offline/recording/database.h"

/* Adds the incident and sets its id, or updates it if it has one. */
void incidents_store(Database *database, Incident *incident);

/* What overlaps a period. With a `table`, the hot regions of other tables are left out. The caller
 * owns the timeline. */
Timeline *incidents_read_timeline(Database *database, const char *table, Span period);
