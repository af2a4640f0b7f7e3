/* Cuts a period of a recording into columns. Each holds the highest rates of its
 * time, so that a short peak shows in a column of any length. */
#pragma once

#include "base/steps.h"
#include "cluster/load/past.h"
#include "offline/recording/past_regions.h"

/* The columns' times. Step 0 is the one that holds `request->time`. */
Steps columns_steps(const PastRequest *request);

/* The columns around `request->time`, as Sample, oldest first. They stop at the ends of the
 * recording, and where the samples have been thinned to a longer step. `*current` is set to the
 * index of the column of that time. The caller owns the array. */
GPtrArray *columns_read(Database *database, PastRegions *regions, const PastRequest *request,
                        guint *current);
