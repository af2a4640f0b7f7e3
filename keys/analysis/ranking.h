/* Who the keys seen in a region belong to, and what pattern they follow. */
#pragma once

#include "keys/language/scheme.h"

enum {
    RANKING_LEADERS = 10
};

typedef struct {
    Bytes key;
    gint64 time; /* when it was written or seen */
} Sighting;

/* The keys of one phone and month or, without a scheme, of one prefix. */
typedef struct {
    guint rows;
    Bytes key; /* the row that makes up most of them, or else what they all begin with */
    gboolean is_one_row;
    Bytes who;   /* the scheme's first field, as it is shown; empty without one */
    Bytes month; /* yyyy-MM; empty without one */
} Leader;

typedef struct {
    Leader leaders[RANKING_LEADERS];
    guint leader_count;
    guint rows;
    guint groups;
    guint salts;       /* distinct ones */
    guint wrong_salts; /* rows whose salt the scheme would not give */
    gboolean rising;   /* later keys sort higher */
    Bytes midpoint;    /* half of the rows sort before it */
} Ranking;

/* Sorts `sightings` by key. `scheme` may be NULL. Every key of the region begins with the same
 * `shared` bytes, which therefore tell nothing. Bytes in the result live in `arena`. */
Ranking ranking_make(const Scheme *scheme, GArray *sightings, gsize shared, GStringChunk *arena);

/* The leader's phone and the start of its month, as far as they are known. */
Record ranking_record(const Scheme *scheme, const Leader *leader, GStringChunk *arena);
