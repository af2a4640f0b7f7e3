/* The interface of a source that holds the load of the past: a recording, or a snapshot, which is
 * a recording of one moment. Times are in epoch milliseconds. Results are immutable once shared. */
#pragma once

#include "cluster/load/incident.h"
#include "cluster/rows/source.h"
#include "keys/detect/fit.h"

#define PAST_LATEST G_MAXINT64
#define PAST_ALL ((Span){0, G_MAXINT64})
#define PAST_NOTHING ((Span){0, -1}) /* for a timeline that has only the two ends */

/* A period with no figures. */
typedef struct {
    gint64 began, ended;
    const char *reason;
} Gap;

typedef struct {
    gint64 began, ended;  /* of the whole recording; both 0 if it has no samples */
    GPtrArray *incidents; /* of Incident, by when they began */
    GArray *gaps;         /* of Gap, in order */
    GStringChunk *arena;
} Timeline;

/* The caller owns it. */
Timeline *timeline_new(void);
void timeline_free(Timeline *timeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Timeline, timeline_free)

typedef struct {
    const char *table; /* NULL for all */
    gint64 time;       /* one outside the recording stands for its first or last moment */
    /* 0 asks for the finest sample that is stored for the time, with no history. Otherwise the
     * recording is cut into columns of this length, and each holds its highest rates. */
    gint64 step;
    guint before, after; /* how many more columns are wanted on either side */
    GTimeZone *zone; /* in which columns of more than an hour begin at round times; NULL for UTC */
} PastRequest;

typedef struct {
    gint64 time;         /* the one that was asked for, within the recording */
    gint64 began, ended; /* of the sample or the column at that time, or of the gap */
    gint64 step;         /* of the columns; longer than was asked if the samples were thinned */
    gint64 finest_step;  /* of the stored rows at that time; 0 if it has its samples still */
    gboolean is_thinned; /* with a step of 0: the rates are the means of several samples */
    /* It is judged, and its history ends with `now`. In a gap it has a problem, and no rates. */
    Load *load;
    Load *with_later;  /* the same rates and verdict, with the later columns in its history too */
    Sample *peaks;     /* the highest rates from `began` to `ended` */
    GPtrArray *probes; /* of ProbeReport: those of the incidents at that time, oldest first */
} PastMoment;

void past_moment_free(PastMoment *past);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PastMoment, past_moment_free)

/* The caller owns each result. A NULL table stands for all. */
struct PastLoad {
    const char *kind;         /* "recording" or "snapshot", for messages */
    const char *origin;       /* the label of the source that was saved */
    const PastMoment *latest; /* the load and probes of its last moment, when it was opened */
    Scheme *(*scheme)(Source *source, const char *table, Fit *fit); /* NULL if none was saved */
    /* Both are NULL if it has only that moment. They read the file again, which may have grown. */
    Timeline *(*timeline)(Source *source, const char *table, Span period, GError **error);
    PastMoment *(*replay)(Source *source, const PastRequest *request, GError **error);
};

/* Whether the source has more moments than one. */
gboolean past_has_timeline(const Source *source);
