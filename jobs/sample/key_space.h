/* Measures ranges of keys, from the kinds of byte that known keys have at each place. */
#pragma once

#include "base/bytes.h"

enum {
    KEY_SPACE_PLACES = 128 /* later places may hold any byte */
};

/* Start one as {0}. */
typedef struct {
    guint64 bytes[KEY_SPACE_PLACES][4];   /* a bit for each byte that a place may hold */
    guint16 digits[KEY_SPACE_PLACES + 1]; /* a bit for each decimal digit that a key has there */
} KeySpace;

void key_space_add(KeySpace *space, Bytes key);

typedef struct {
    Bytes low;  /* included */
    Bytes high; /* excluded; empty at the table's end */
} SampleRange;

/* These need ranges that have a `high`. */

/* A key about `share` of the way through the range, in `arena`. It is never outside the range. */
Bytes key_space_between(const KeySpace *space, SampleRange range, double share,
                        GStringChunk *arena);
/* How many ranges as wide as `part` would fill `whole`, which holds it. At least 1. */
double key_space_ratio(const KeySpace *space, SampleRange whole, SampleRange part);
