/* Reads every key of some ranges, as far as a limit allows. */
#pragma once

#include "jobs/sample/sampler.h"

/* Reads about `most` keys at most, the same number from each of `ranges`, an array of SampleRange.
 * What a range does not use goes to the others. `take` gets each KeyRun, which it borrows, and
 * `data`. `ranges` is left with the parts that were not read, whose keys live in `arena`. */
void key_count_read(Sampler *sampler, GArray *ranges, guint most, GFunc take, gpointer data,
                    GStringChunk *arena);
