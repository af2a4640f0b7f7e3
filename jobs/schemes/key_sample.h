/* A quick look at a table's keys, in the few calls that a lookup can afford. It shows whether a
 * scheme is right, but not for how much of the table. */
#pragma once

#include "jobs/core/context.h"

/* The keys are Bytes, which live in `arena`. */

typedef struct {
    /* Up to 64 distinct keys, in order, from the starts and the ends of regions; none only if the
     * table is empty. */
    GArray *keys;
    GArray *spare; /* the other keys that came with those */
    GStringChunk *arena;
} QuickKeys;

/* Start `quick` as {0}. */
gboolean quick_keys_read(QuickKeys *quick, Context *context, GError **error);
/* Only the first and the last keys of the context's table. FALSE if they could not be read. */
gboolean quick_keys_read_ends(QuickKeys *quick, const Context *context);
void quick_keys_clear(QuickKeys *quick);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(QuickKeys, quick_keys_clear)

/* Adds up to `count` keys from the start of each of `ranges`, an array of SampleRange. FALSE if one
 * of them could not be read. One with no end gives none that lie behind many deleted rows. */
gboolean sample_ranges(const Context *context, const GArray *ranges, guint count,
                       GStringChunk *arena, GArray *keys, GError **error);
/* All the keys of a small range, and of a larger one some from its start, its middle and its end.
 */
gboolean sample_throughout(const Context *context, SampleRange range, GStringChunk *arena,
                           GArray *keys, GError **error);
/* The first few keys of one range. */
gboolean sample_range(const Context *context, SampleRange range, GStringChunk *arena, GArray *keys,
                      GError **error);
