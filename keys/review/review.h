/* What is good and what is wrong in a key design, worked out from its scheme and from where it
 * puts some rows. */
#pragma once

#include "keys/review/key_distribution.h"
#include "keys/review/result.h"

/* What a review assumes, apart from the keys. */
typedef struct {
    Span period;               /* of the made-up records */
    double heavy_share;        /* of the rows, for one busy subject */
    gboolean has_table_splits; /* the split keys are a real table's, and not the scheme's */
} ReviewOptions;

/* Runs every check. There must be at least one key. Reads are not judged if the scheme is only a
 * guess. The caller owns the review. */
Review *review_new(const KeyDistribution *distribution, const ReviewOptions *options);
