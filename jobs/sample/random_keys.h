/* Reads all of a table's keys, and keeps a random share of them. Unlike an estimate from a few
 * places, that cannot miss an id which has many rows among thousands of small ones. */
#pragma once

#include "jobs/sample/weighted_keys.h"

/* Up to `most` keys, all of one weight, and always the same ones. `estimate` is a sample of the
 * same table. NULL if the keys cannot all be read before the sampler's deadline, or if a read
 * fails, which the sampler then says. The caller owns the result. */
WeightedKeys *random_keys_read(Sampler *sampler, const WeightedKeys *estimate, guint most);
