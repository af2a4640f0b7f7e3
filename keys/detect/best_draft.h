/* Tests formulas on many keys, as whole schemes, and chooses among them. */
#pragma once

#include "keys/detect/draft.h"

typedef struct {
    Draft draft;
    guint right;          /* of the keys that it was tested on */
    const Formula *rival; /* fits as many keys, and yet is another formula; or NULL */
} BestDraft;

/* The formula that fits the most keys of the examples' layout, with its width and zone. It borrows
 * from `formulas`. If none fits, `right` is 0. */
BestDraft best_draft_find(const Formulas *formulas);

/* The same hash as in `known` with another number of buckets, for keys that `known` does not fit.
 */
BestDraft best_draft_with_other_buckets(const Formulas *formulas, const Draft *known,
                                        Pieces misfits);

/* Whether the scheme reads the key and computes the salt that it has. */
gboolean salt_is_right(const Scheme *scheme, Bytes key, GStringChunk *arena);
