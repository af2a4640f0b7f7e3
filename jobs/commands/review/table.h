/* The part of a review that looks at a real table. */
#pragma once

#include "jobs/core/context.h"
#include "keys/review/review.h"

enum {
    FEWEST_TABLE_KEYS = 100 /* with fewer, made-up keys say more about a known scheme */
};

/* The first key of each region but the first. The caller owns the array of Bytes, which borrows
 * from the context's regions. */
GArray *review_table_splits(const Context *context);

/* Sets the context's scheme, regions and sample. If no known scheme fits the table, the scheme is
 * guessed from its keys, and `*is_guess` is set. */
gboolean review_find_scheme(Context *context, SampleEffort effort, Sink *sink, gboolean *is_guess,
                            GError **error);

/* Whether the guess takes the whole key as one field. */
gboolean review_found_no_layout(const Scheme *guess);

/* With no keys yet, for those of the context's table, which needs its sample. The caller owns it.
 */
KeyDistribution *review_table_distribution(const Context *context, const GArray *splits);
/* Counts about `most` of the table's keys at most, the same number from each region. */
gboolean review_count_keys(const Context *context, guint most, KeyDistribution *distribution,
                           GError **error);
/* Whether these sizes, one for each region and negative if unknown, can stand in for counts. */
gboolean review_can_compare_sizes(const double *sizes, guint regions);

/* Counts the keys of each region. The sizes of large regions stand in for their counts. Without
 * those, the review of a table that is too large to count is partial. */
gboolean review_count_table(Context *context, Sink *sink, KeyDistribution *distribution,
                            GError **error);

/* Adds findings on how the table differs from the scheme. `splits` are the scheme's own, or NULL
 * for a scheme that was guessed. */
void review_compare_with_table(Context *context, const GArray *splits, Review *review);
