/* The moment of a recording that Load and Heat show. The recording is read on another thread, so a
 * move takes effect at a later replay_update. */
#pragma once

#include "cluster/load/past.h"
#include "cluster/rows/source.h"

typedef struct ReplayRead ReplayRead;

typedef struct {
    Source *source;
    char *table;        /* NULL for all */
    Timeline *timeline; /* NULL until the first read has ended */
    PastMoment *shown;  /* the same */
    guint64 serial;     /* grows with each new `shown` */
    char *problem;      /* why that is not what was asked for, or NULL */

    /* What is asked for: */
    gint64 time;     /* 0 for the worst incident */
    char *typed;     /* a time as it was typed, which comes before `time`; or NULL */
    gint64 step;     /* 0 for one that suits the incident */
    gint64 incident; /* the id of the one that was jumped to, or 0 */
    gboolean is_due; /* that has changed since the last read began */
    ReplayRead *read;
} Replay;

/* It starts where `earlier` is, or else at the time `typed`, or else at the worst incident. Both
 * may be NULL. The caller owns the replay. */
Replay *replay_new(Source *source, const char *table, const Replay *earlier, const char *typed);
void replay_free(Replay *replay);

/* Starts and collects reads. TRUE if `shown` or `problem` has changed. */
gboolean replay_update(Replay *replay);

void replay_step(Replay *replay, int columns);
/* A time outside the recording stands for its nearest end. */
void replay_go_to(Replay *replay, gint64 time);
void replay_go_to_typed(Replay *replay, const char *typed);
/* To the next longer (1) or shorter (-1) column. FALSE if there is none. */
gboolean replay_zoom(Replay *replay, int direction);
/* To the peak of the next (1) or the previous (-1) incident. FALSE if there is none. */
gboolean replay_jump(Replay *replay, int direction);

/* An incident in the column that is shown: the one that was jumped to, or else the worst; or NULL.
 */
const Incident *replay_incident(const Replay *replay);
