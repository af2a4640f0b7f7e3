/* Finds a source of load figures, and checks that they are this cluster's. */
#pragma once

#include "cluster/access.h"
#include "cluster/load/meter.h"
#include "cluster/load/topology.h"

typedef struct {
    const char *url; /* of the master; NULL to try the usual ports on the cluster's hosts */
    const Access *access;
    double timeout;
    double patience; /* as in a Meter */

    /* What an earlier meter told, if there was one: */
    GPtrArray *server_pages; /* the region servers' web addresses; may be NULL */
    gint64 since;            /* the cluster's time at its first measurement */
} Discovery;

/* A master that became active after `since` comes before the one at `url`. `*first` is set to the
 * meter's first measurement. The caller owns both. */
Meter *discover_meter(const Discovery *discovery, const Topology *topology, Measurement **first,
                      GCancellable *cancellable, GError **error);
