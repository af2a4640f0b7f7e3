/* The answer of `design` as data, for the interface. */
#pragma once

#include "jobs/core/context.h"
#include "keys/design/design.h"

typedef struct {
    DesignGoal goal;
    GPtrArray *designs; /* of Design, the best first */
    GString *reasons;   /* for the first, a paragraph on each line; NULL if none can be proposed */

    /* What the goal borrows: */
    Workload *workload;
    GArray *reads, *table_splits;
} DesignAnswer;

/* The context's request is one for `design`. The sink gets only findings. The caller owns the
 * answer, which borrows from the context. */
DesignAnswer *design_answer_find(Context *context, Sink *sink, GError **error);
void design_answer_free(DesignAnswer *answer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DesignAnswer, design_answer_free)
