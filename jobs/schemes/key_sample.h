/* A quick look at a table's keys, in the few calls that a lookup can afford. It shows whether a
 * scheme is right, but not for how much of the table. */
#pragma once

#include "jobs/core/context.h"

/* The keys are Bytes, which live in `arena`. The caller owns the arrays. */

/* Up to 64 distinct keys, in order, from the starts and the ends of regions; none only if the table
 * is empty. */
GArray *sample_table(Context *context, GStringChunk *arena, GError **error);
/* The same, and adds to `spare` the other keys that came with those. */
GArray *sample_table_with_spare(Context *context, GStringChunk *arena, GArray *spare,
                                GError **error);

/* Adds up to `count` keys from the start of each of `ranges`, an array of SampleRange. FALSE if one
 * of them could not be read. */
gboolean sample_ranges(const Context *context, const GArray *ranges, guint count,
                       GStringChunk *arena, GArray *keys, GError **error);
/* All the keys of a small range, and of a larger one some from its start, its middle and its end.
 */
gboolean sample_throughout(const Context *context, SampleRange range, GStringChunk *arena,
                           GArray *keys, GError **error);
/* The first few keys of one range. */
gboolean sample_range(const Context *context, SampleRange range, GStringChunk *arena, GArray *keys,
                      GError **error);
