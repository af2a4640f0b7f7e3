/* Turns a sample of a large table into rows that each stand for as many.
 *
 * Such a sample is a few hundred runs of neighbouring keys. Where the key begins with a device, a
 * run is a few devices that stand for many others, or a few minutes of one busy device. Taken as it
 * is, it would look like a table of a few huge devices that write in bursts. */
#pragma once

#include "keys/design/workload.h"

typedef struct {
    gint64 written;
    gint64 salt;   /* 0 if it has none */
    double weight; /* how many rows it stands for; the rows of one run share it */
} SampledRow;

/* `sampled` has the rows in key order, and `about` a SampledRow for each. Adds
 * WORKLOAD_SAMPLED_ROWS rows to `workload`. */
void fill_in_sample(const Workload *sampled, const GArray *about, Workload *workload);
