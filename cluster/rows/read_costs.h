/* What reading rows has cost the cluster. Any thread may add to it. */
#pragma once

#include <glib.h>

typedef struct {
    guint64 calls;
    guint64 rows_read;     /* by the servers, whether or not they were sent */
    guint64 rows_filtered; /* of those */
    guint64 bytes;         /* of the replies */
} ReadCosts;

void read_costs_add(ReadCosts *total, const ReadCosts *more);
/* What has been added since `before`, which is an earlier result or all zero. */
ReadCosts read_costs_since(const ReadCosts *total, const ReadCosts *before);
