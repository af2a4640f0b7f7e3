/* Changes to a design, each tried on the sample of a distribution's keys. */
#pragma once

#include "keys/review/key_distribution.h"

/* Whether these counts of sampled keys, one for each region, differ little or only by chance. */
gboolean remedy_is_even(const guint *counts, guint regions);
/* How many sampled keys fall in each region of these split keys. The caller frees the counts. */
guint *remedy_count(const KeyDistribution *distribution, const GArray *splits);

/* One of HBase's ways to split a new table. */
typedef struct {
    const char *statement, *algorithm;
} SplitMethod;

/* The one that divides the keys most evenly; NULL if none does so well. */
const SplitMethod *remedy_split_method(const KeyDistribution *distribution);
/* Whether a salt that hashes this field spreads the keys evenly. -1 stands for the whole key. */
gboolean remedy_hash_spreads(const KeyDistribution *distribution, int field);
/* Whether the keys would be spread evenly if they began with this field's digits in reverse. */
gboolean remedy_reversal_spreads(const KeyDistribution *distribution, int field);

/* The fields of a sampled key; none if it has another layout. They live in `arena`. */
Record remedy_record(const KeyDistribution *distribution, guint index, GStringChunk *arena);
