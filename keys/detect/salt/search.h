/* Looks for formulas that give the examples' salts, in steps from the likeliest to the least
 * likely.
 */
#pragma once

#include <gio/gio.h>

#include "keys/detect/salt/formulas.h"

typedef enum {
    SEARCH_WHOLE_FIELDS, /* a field or a run of fields */
    SEARCH_PAIRS,        /* a field with a period of the time, or with another field */
    SEARCH_SLICES,       /* a part of a field, also with a period */
    SEARCH_STEP_COUNT
} SearchStep;

/* Limits the work of searches. It counts formulas, so results do not depend on the machine's speed.
 */
typedef struct {
    gint64 formulas_left;
    GCancellable *cancellable;
} Effort;

gboolean effort_is_left(const Effort *effort);

/* Adds what it finds to `formulas`. */
void search_step(Formulas *formulas, SearchStep step, Effort *effort);
