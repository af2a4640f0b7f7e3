/* A source of load counters: the master, each region server's JMX page, or the demo. */
#pragma once

#include <gio/gio.h>

#include "cluster/load/measurement.h"
#include "cluster/load/topology.h"

typedef struct Meter Meter;

/* The first member of each kind of meter. One thread uses it at a time. */
struct Meter {
    /* The caller owns the measurement. */
    Measurement *(*read)(Meter *meter, GCancellable *cancellable, GError **error);
    void (*clear)(Meter *meter); /* optional */
    char *label;                 /* says where the figures come from; NULL while there are none */
    gint64 period;               /* milliseconds after which there are new figures */
    gboolean is_periodic;        /* asking sooner gives the same figures again */
    const char *table; /* borrowed; if it is set, the regions of other tables may be left out */
    /* Borrowed, and set before each measurement: the regions that it should have. */
    const Topology *topology;
    /* If not 0: the seconds for which a measurement waits for one region server. */
    double patience;
    gboolean is_new; /* the last measurement came from another place than the one before */
};

void meter_free(Meter *meter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Meter, meter_free)

/* The seconds to wait for one region server: `usual`, unless the meter has less patience. */
double meter_patience(const Meter *meter, double usual);
