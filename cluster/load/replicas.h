/* Finds the region that a read replica belongs to. A replica reports under an encoded name of its
 * own, which no list of regions holds. */
#pragma once

#include "cluster/load/topology.h"

typedef struct ReplicaNames ReplicaNames;

/* It borrows the topology. The caller owns the result. */
ReplicaNames *replica_names_new(const Topology *topology);
void replica_names_free(ReplicaNames *names);

/* The place of the region whose replica number `replica` has this encoded name; or -1. */
int replica_names_find(ReplicaNames *names, const char *table, guint replica, const char *name);
