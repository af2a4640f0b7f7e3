/* What one probe is to look at, and for how long. */
#pragma once

#include "cluster/load/load.h"
#include "cluster/rows/source.h"

enum {
    PROBE_BUDGET = 10 /* seconds, unless the user says otherwise */
};

/* Where a probe of heavy or slow reads may look. The servers count those only for a whole table. */
typedef enum {
    REACH_REGION,
    REACH_TABLE,  /* all of the table's regions on that region's server */
    REACH_SERVER, /* and those of other tables */
} ProbeReach;

typedef struct {
    Source *source;
    const Scheme *scheme; /* NULL if none fits */
    const Load *load;     /* which may have no figures */
    guint place;
    Measure measure; /* reads or writes */
    double budget;   /* seconds */
    GCancellable *cancellable;
    ProbeReach reach;
} Probe;
