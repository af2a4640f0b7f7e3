/* One place in each of some keys, and the parts that could begin there.
 *
 * Each possible part has a cost: about the bits that it takes to write the part of an average key,
 * plus a price for having one more part, less the evidence for its type. The layout with the lowest
 * sum is taken. So a key is cut where that makes its numbers smaller or shows a time, and nowhere
 * else. */
#pragma once

#include "keys/detect/layout/cut.h"

enum {
    PLACE_MOST_KEYS = 128
};

#define COST_OF_PART 3.0
#define COST_OF_TEXT_BYTE 5.0
#define COST_OF_ANY_BYTE 8.0

typedef struct {
    Pieces before; /* each key up to the place */
    Pieces rest;   /* and from it on */
} Place;

typedef struct {
    Cut cut;
    double cost;
} Proposal;

/* What a cut takes from the keys that have such a part. */
typedef struct {
    Bytes piece[PLACE_MOST_KEYS];
    Bytes after[PLACE_MOST_KEYS];
    guint count;
} Taken;

/* FALSE unless nearly all the keys have such a part. */
gboolean place_take(const Place *place, const Cut *cut, Taken *taken);

Pieces taken_pieces(const Taken *taken);
Pieces taken_after(const Taken *taken);

/* Whether nearly all the keys go on with this many bytes of readable text. */
gboolean place_has_text(const Place *place, gsize width);
gboolean begins_with_digit(Bytes text);
gboolean ends_with_digit(Bytes text);

/* Adds to an array of Proposal. */
void propose(GArray *proposals, Cut cut, double cost);
