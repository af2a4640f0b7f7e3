/* Why the keys of a distribution are uneven, and what would spread them. Each cause is found in the
 * sample of its keys, and each remedy is tried on it. */
#pragma once

#include "keys/review/placement.h"

/* One or more sentences, with no full stop at the end. The caller frees them. */
char *advice_on_keys(const KeyDistribution *distribution, const Placement *placement);
/* Whether the keys would be spread evenly if they began with this field's digits in reverse. */
gboolean advice_reversal_spreads(const KeyDistribution *distribution, int field);
