/* Estimates the rows of a range that is too large to read, from the keys at a random place. */
#pragma once

#include "jobs/sample/sampler.h"

/* The first keys of a run, each of which stands for `weight` rows. */
typedef struct {
    KeyRun *run;
    guint count;
    double weight;
} WeightedRun;

/* An array of WeightedRun, which the caller owns. Its keys stand for all the rows of the range,
 * which must have a `high`. Ranges with consecutive `serial` numbers are read at places that are
 * far apart. Any thread may call it. */
GArray *estimate_range(Sampler *sampler, const KeySpace *space, SampleRange range, guint serial);
