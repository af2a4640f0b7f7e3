/* Reads the servers' bytes and read times on a thread of its own, so that no row rate waits for
 * them. Any thread may use it. */
#pragma once

#include "cluster/load/live.h"
#include "cluster/load/load.h"

typedef struct ReadWatch ReadWatch;

/* It borrows the source, and asks nothing until it is wanted. The caller owns the watch. */
ReadWatch *read_watch_new(Source *source, const MeterOptions *options);
void read_watch_free(ReadWatch *watch);

/* Asking a server resets its percentiles, so that is left until someone needs the figures. */
void read_watch_want(ReadWatch *watch);
/* Gives a load that is not yet judged the latest figures. */
void read_watch_fill(ReadWatch *watch, Load *load);
/* The servers to ask are those of this judged load. */
void read_watch_follow(ReadWatch *watch, Load *load);
