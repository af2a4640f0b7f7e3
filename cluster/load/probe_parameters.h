/* What one probe is to look at, and for how long. */
#pragma once

#include "cluster/load/load.h"
#include "cluster/rows/source.h"

enum {
    PROBE_BUDGET = 10 /* seconds, unless the user says otherwise */
};

typedef struct {
    Source *source;
    const Scheme *scheme; /* NULL if none fits */
    const Load *load;     /* which may have no figures */
    guint place;
    Measure measure; /* reads or writes */
    double budget;   /* seconds */
    GCancellable *cancellable;
} Probe;
