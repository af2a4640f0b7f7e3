/* The live load of a real cluster, for a gateway and for a connection with none. What the
 * connection does not count itself comes from the servers' web pages. */
#pragma once

#include "cluster/access.h"
#include "cluster/load/live.h"

typedef struct {
    LiveLoad live;
    Access access;
    Meter *(*open_counters)(Source *source); /* the connection's own; NULL if it has none */
} WebLoad;

/* A source keeps the result, and offers its `live`. */
WebLoad web_load_make(const Access *access, Meter *(*open_counters)(Source *source));
