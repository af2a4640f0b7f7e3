/* Which regions a scheme's keys can reach, and what to do if they miss some. It needs no keys. */
#pragma once

#include "keys/review/key_distribution.h"
#include "keys/review/key_start.h"

typedef struct {
    KeyStart start;
    guint salts; /* how many the key can begin with; 0 if it has none, or too many to list */
    guint *held; /* for each region, how many salts, or else first bytes, lead to it */
    gboolean rarely_negative; /* only one hash gives a negative salt */
    char *advice;             /* NULL unless the split keys divide the salts unevenly */
} Placement;

/* The caller clears the result. */
Placement placement_find(const KeyDistribution *distribution);
void placement_clear(Placement *placement);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Placement, placement_clear)
