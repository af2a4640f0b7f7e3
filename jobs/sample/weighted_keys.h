/* Keys from all over a table, and how many rows each stands for. */
#pragma once

#include "jobs/sample/sampler.h"

typedef struct {
    GArray *keys;      /* of TimedKey, in key order */
    GArray *weights;   /* of double: one for each key */
    GArray *edges;     /* of Bytes, in order: the first and last keys of regions and parts */
    gboolean is_whole; /* these are all the keys that can be read */
    GStringChunk *arena;
} WeightedKeys;

typedef struct {
    guint whole_keys; /* a table with no more keys is read whole */
    guint parts;      /* a larger one is cut into about this many, and each is estimated */
    double seconds;   /* for each of those two steps */
} KeyBudget;

/* An empty one, which the caller owns. */
WeightedKeys *weighted_keys_new(void);
/* The sampler needs its regions, and says afterwards whether this failed. The caller owns the
 * result. */
WeightedKeys *weighted_keys_read(Sampler *sampler, KeyBudget budget);
/* At most so many, chosen by their weights, as an array of Bytes that the caller owns. They are
 * borrowed from the sample. */
GArray *weighted_keys_pick(const WeightedKeys *sample, guint most);
/* In words, how much of the table has keys that the scheme and those after it do not explain; NULL
 * if none has. The caller frees it. */
char *weighted_keys_explain_misfits(const WeightedKeys *sample, const Scheme *scheme);
double weighted_keys_rows(const WeightedKeys *sample);
void weighted_keys_free(WeightedKeys *sample);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeightedKeys, weighted_keys_free)
