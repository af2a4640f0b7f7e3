/* Follows the ranges of a query. */
#pragma once

#include "jobs/following/follow.h"
#include "jobs/reading/matches.h"

/* Call it after matches_open, and before the first match is read. It borrows `matches`, which must
 * have chosen its cells. The caller owns the result. */
Follow *follow_query(Matches *matches, GError **error);
