/* The text fields and separators that could begin at a place. */
#pragma once

#include "keys/detect/layout/place.h"

/* Adds them to an array of Proposal. */
void text_parts_propose(const Place *place, GArray *proposals);

/* What it costs to read these bytes of the keys as one text field. INFINITY if they are not text.
 */
double text_cost(const Place *place, const Taken *taken);
