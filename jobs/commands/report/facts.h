/* What a report tells, gathered from a cluster, a snapshot or a recording. */
#pragma once

#include "jobs/commands/health/checks.h"
#include "jobs/core/context.h"

enum {
    FACTS_MAX_MAPS = 2
};

/* The struct owns all of these, but for `incident`. */
typedef struct {
    GTimeZone *zone;
    Load *load;                 /* the moment that is reported */
    Measure measure;            /* the one that matters most */
    Load *maps[FACTS_MAX_MAPS]; /* histories to draw: around the moment, then perhaps all */
    ProbeReport *probe;         /* may be NULL */
    char *no_probe;             /* why it is */
    HealthReport *health;       /* NULL from a recording, and after a failure */
    char *no_health;            /* that failure */

    /* Only from a recording: */
    Timeline *timeline;
    PastMoment *moment;
    const Incident *incident; /* the one that is reported; NULL if there is none */
} Facts;

void facts_clear(Facts *facts);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Facts, facts_clear)

/* Fills an empty struct. `may_probe` allows a probe of a live cluster's hot region, and a sample of
 * its table. A map of a recording has about `columns` samples. */
gboolean facts_gather(Facts *facts, Context *context, gboolean may_probe, guint columns, Sink *sink,
                      GError **error);
