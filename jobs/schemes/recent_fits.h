/* Remembers for a few minutes that a scheme explained every sampled key of a table, so that a run
 * of lookups takes one sample. The file in the state folder holds only digests and times. */
#pragma once

#include "jobs/core/context.h"

/* Both are about the context's source, table and scheme. */
gboolean recent_fits_has(const Context *context);
/* If the file cannot be written, the next run takes a sample again. */
void recent_fits_add(const Context *context);
