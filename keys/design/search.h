/* Finds the best key for a workload and its reads. docs/designing-a-key.md describes the method. */
#pragma once

#include <gio/gio.h>

#include "keys/design/design.h"

/* Every design that was weighed, the best first, as an array of Design that the caller owns. Only
 * being cancelled is a failure. The workload needs a row, and each row all of design_goal_fields.
 */
GPtrArray *design_search(const DesignGoal *goal, GCancellable *cancellable, GError **error);

/* Whether it has no fault, and takes no more scans than the goal allows. */
gboolean design_meets_goal(const Design *design, const DesignGoal *goal);
