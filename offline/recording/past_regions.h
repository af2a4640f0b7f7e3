/* A recording's regions as they were at one moment, and the rates of any stored sample for them. */
#pragma once

#include "base/calendar.h"
#include "cluster/load/load.h"
#include "offline/recording/samples.h"

/* A region of the recording. */
typedef struct {
    guint slot;
    gint64 since, until;
    RegionRange places; /* in the topology: its own place, or those that hold its keys */
} PastRegion;

typedef struct {
    Topology *topology;
    GArray *own;    /* of PastRegion, one for each place */
    GArray *others; /* of PastRegion: those that were split or merged into them, or from them */
} PastRegions;

/* `table` is NULL for all. The caller clears the result. */
PastRegions past_regions_read(Database *database, const char *table, gint64 time);
/* Adds the other regions that existed in a period. */
void past_regions_add_others(PastRegions *regions, Database *database, gint64 time, Span period);
void past_regions_clear(PastRegions *regions);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PastRegions, past_regions_clear)

/* The means or the peaks of a row. A region that has been split is shared evenly among its
 * daughters. The caller owns a reference. */
Sample *past_regions_sample(const PastRegions *regions, const StoredSample *row, gboolean peaks);
