/* Clients for the demo, which really write and read rows through a scheme, on a thread. */
#pragma once

#include "cluster/rows/source.h"
#include "keys/language/scheme.h"

#define TRAFFIC_LARGE_TABLE "attachments"

/* Each is in rows a second. */
typedef struct {
    guint writes, reads; /* for any phone, now */
    guint hot_writes;    /* for `hot_phone`, one for each second of this month in turn */
    guint hot_reads;     /* of one row of `hot_phone` */
    guint server_writes; /* for phones in a few regions of one server */
    const char *hot_phone;
    guint large_gets; /* of one row of 6 MB, in the table TRAFFIC_LARGE_TABLE, which it creates */
} TrafficMix;

/* Runs until `source`, which is a memory source with this table, is freed. It borrows `table`. */
void traffic_start(Source *source, const char *table, Scheme *scheme, const TrafficMix *mix);
