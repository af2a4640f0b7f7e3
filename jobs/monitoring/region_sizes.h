/* The sizes of a table's regions, as exactly as its servers give them. */
#pragma once

#include "jobs/core/context.h"

/* One for each of the context's regions. If no figures come soon, all are unknown, and a note says
 * why. The caller frees the array. */
Sizes *region_sizes_read(Context *context, Sink *sink);
