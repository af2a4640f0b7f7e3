/* Made-up records, and the keys that rowscope gives them, against which the code checks itself. */
#pragma once

#include "keys/language/evaluate.h"

typedef struct {
    Record record;
    const char *strings[RECORD_MAX_FIELDS]; /* what the caller gives for each text field */
    gint64
        choices[EVALUATOR_MAX_BINDINGS]; /* for each any(), as evaluator_first_choice binds them */
    Bytes key;
} Sample;

/* At least one Sample, whose bytes live in `arena`. The first has no NULL. Fails if the scheme
 * gives no key for any value that was tried. The caller owns the array. */
GArray *samples_make(const Scheme *scheme, GStringChunk *arena, GError **error);

/* Sets the sample's key. Fails where the code would raise an error. */
gboolean samples_encode(const Scheme *scheme, Sample *sample, GStringChunk *arena, GError **error);
