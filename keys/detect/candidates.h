/* The ways to read some keys as a salt and fields. */
#pragma once

#include "keys/detect/salt/formulas.h"

typedef struct {
    KeyLayout *layout;
    Examples *examples;
    Formulas formulas;
    double extra_cost; /* over the best way to cut the keys */
} Candidate;

/* An array of Candidate, the likeliest first, which the caller owns. They borrow the keys. */
GPtrArray *candidates_find(Segmenter *segmenter, Pieces keys);

/* Whether no other way to cut the keys is cheaper. */
gboolean candidate_is_best(const Candidate *candidate);
/* Whether its salt looks like one even if no formula gives it. */
gboolean candidate_looks_salted(const Candidate *candidate);
