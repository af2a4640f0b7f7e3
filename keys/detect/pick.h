/* Chooses a few items that stand for many. */
#pragma once

#include <glib.h>

typedef struct {
    guint index;
    double weight; /* the picks together weigh as much as all the items */
} Pick;

/* `weights` is an array of double. Items are chosen in proportion to their weights, and evenly from
 * the first to the last; all of them if there are at most `most`. The choice is always the same.
 * The caller owns the array of Pick, which is in order. */
GArray *pick_by_weight(const GArray *weights, guint most);
