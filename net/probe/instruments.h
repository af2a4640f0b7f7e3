/* What the probe's files share. */
#pragma once

#include "net/probe/probe.h"

/* The keys that one instrument saw. */
typedef struct {
    GArray *sightings; /* of Sighting */
    GStringChunk *arena;
    gboolean complete; /* it saw all that it set out to */
    guint64 looks;     /* rows read, or polls made */
    gboolean backed_off;
    GError *failure; /* what stopped it early */
} Catch;

enum {
    CATCH_MAX_KEYS = 100000
};

/* probe.c */
void catch_add(Catch *catch, Bytes key, gint64 time);

typedef struct {
    gint64 deadline;
    gint64 quickest; /* of the calls so far; 0 before any */
} Pace;

/* Rests after a call that began at `began`: for as long as it took, within half of the time
 * left, and longer once the server has slowed. FALSE if there is no time for another. */
gboolean pace_rest(Pace *pace, gint64 began, Catch *catch, GCancellable *cancellable);

/* recent.c: the rows with a timestamp in `window`, by a keys-only scan of the region. */
void recent_collect(const Probe *probe, Span window, gint64 deadline, Catch *catch);

/* in_flight.c: the keys of the calls that the region's server is handling, poll after poll. */
void in_flight_collect(const Probe *probe, gint64 deadline, Catch *catch);
/* Adds the keys that one call, in protobuf's text form, reads or writes in the named region. */
void in_flight_parse(const char *call, const char *region_name, Measure measure, gint64 time,
                     Catch *catch);

/* advice.c: what a conclusive ranking means, and what would help. */
void advice_give(const Probe *probe, ProbeReport *report);
