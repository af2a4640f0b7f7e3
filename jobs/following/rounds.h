/* When to look for new writes, and how far back.
 *
 * A server gives a cell its timestamp some time before a scan can see it, and the servers' clocks
 * differ. So each round reads a part of the time again. Most go back a few seconds, and a few go
 * back minutes. This machine's clock is not trusted: the servers' time is known from their cells.
 * All times are milliseconds. */
#pragma once

#include <glib.h>

typedef struct {
    gint64 steady; /* by a clock that is never set */
    gint64 wall;   /* since the epoch */
} Clocks;

Clocks clocks_now(void);

typedef enum {
    ROUND_QUICK, /* shows most writes soon. What it misses, the others find. */
    ROUND_MIDDLE,
    ROUND_DEEP,
    ROUND_KIND_COUNT
} RoundKind;

enum {
    ROUNDS_LATEST_WRITE = 6 * 60 * 1000 /* how much older than the newest cell a new one may be */
};

typedef struct {
    RoundKind kind;
    Clocks began;
    gint64 first; /* the oldest timestamp that it reads */
} Round;

typedef struct {
    /* Each is the servers' time minus the steady time: */
    gint64 least_offset;  /* a server's clock is known to be this far on */
    gint64 likely_offset; /* by the last new write, or else by this machine's clock */
    gint64 round_offset;  /* by the new writes of this round; G_MININT64 if it has none */

    Clocks began[ROUND_KIND_COUNT]; /* the last whole round of this kind, or of a deeper one */
    gint64 cost[ROUND_KIND_COUNT];  /* of the last one of this kind */
    gint64 last_cost;
} Rounds;

/* At the time when the first rows begin to be read. */
Rounds rounds_start(Clocks now);

/* Notes a cell that was read at `now` or before. `is_new` is FALSE for the first rows. */
void rounds_saw(Rounds *rounds, gint64 timestamp, gboolean is_new, Clocks now);

Round rounds_next(const Rounds *rounds, Clocks now);
/* For a round that has read all its ranges, and waited `cost` for them. Returns the pause. */
gint64 rounds_finish(Rounds *rounds, const Round *round, gint64 cost);

/* No later round reads an older timestamp than this. */
gint64 rounds_oldest(const Rounds *rounds);
