/* The scheme of a table that no known scheme fits. `describe`, `review` and Explore all take this
 * guess, and `detect` prints it. */
#pragma once

#include "jobs/core/context.h"
#include "keys/detect/detect.h"

typedef struct {
    DetectedSchemes found;
    Scheme *scheme; /* the first, and after it those with the same fields. */
    Fit fit;        /* with FIT_NONE, the scheme is not to be used */
} Guess;

/* These need the context's sample, and only being cancelled is a failure. */

/* The schemes of the sampled keys, with the sampled columns as fields. */
gboolean guess_detect(const Context *context, DetectedSchemes *found, GError **error);
/* Start `guess` as {0}. */
gboolean guess_scheme(const Context *context, Guess *guess, GError **error);

void guess_clear(Guess *guess);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Guess, guess_clear)
