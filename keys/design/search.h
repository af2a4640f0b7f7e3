/* Finds the best key for a workload and its reads.
 *
 * A design is ruled out if `review` fails it, or if it leaves over a quarter of the regions empty.
 * Of the rest, those with the fewest scans for the first read remain. One of these loses if its
 * `fullest` times its `hottest` is over 15% above another's, and chance does not explain that.
 * Ties go to fewer scans, then to cheaper later reads, the present key, and the simpler key. */
#pragma once

#include <gio/gio.h>

#include "keys/design/design.h"

/* Every design that was weighed, the best first, as an array of Design that the caller owns. Only
 * being cancelled is a failure. The workload needs a row, and each row all of design_goal_fields.
 */
GPtrArray *design_search(const DesignGoal *goal, GCancellable *cancellable, GError **error);

/* Whether it has no fault, and takes no more scans than the goal allows. */
gboolean design_meets_goal(const Design *design, const DesignGoal *goal);
