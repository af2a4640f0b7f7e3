/* A detection, with the keys that it explains. */
#pragma once

#include "keys/detect/detection.h"
#include "keys/detect/draft.h"

typedef struct {
    Detection detection;
    Scheme *scheme;
    GHashTable *explained; /* a set of the keys, by where their bytes are */
} Answer;

/* An array of Answer, which owns them. */
GPtrArray *answers_new(void);

/* Adds one for the draft, and tests it on the keys of the draft's layout. It takes `evidence`.
 * NULL if the draft is too large for the language. */
Answer *answers_add(GPtrArray *answers, const Draft *draft, char *evidence);

gboolean answer_explains(const Answer *answer, Bytes key);
gboolean answers_explain(const GPtrArray *answers, Bytes key);
/* The keys that none explains. The caller owns the array of Bytes. */
GArray *answers_misfits(const GPtrArray *answers, Pieces keys);
