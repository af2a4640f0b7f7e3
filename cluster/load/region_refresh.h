/* Keeps a topology up to date. It asks the gateway only when the servers' reports differ from it.
 */
#pragma once

#include "cluster/load/measurement.h"
#include "cluster/load/topology.h"
#include "cluster/rows/source.h"

typedef struct {
    Source *source;      /* borrowed */
    const char *table;   /* borrowed; NULL for every table */
    Topology *topology;  /* NULL until the first success */
    GHashTable *digests; /* table -> how the reports differed when its regions were last read */
} RegionRefresh;

/* With no measurement, only reads the first topology. A failure leaves the topology as it was. A
 * missing or disabled table is a failure if it was named, and is otherwise left out. */
gboolean region_refresh_update(RegionRefresh *refresh, const Measurement *measurement,
                               GCancellable *cancellable, GError **error);
/* Whether that failed because the table is missing or disabled. */
gboolean region_refresh_is_table_gone(const GError *error);
void region_refresh_clear(RegionRefresh *refresh);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RegionRefresh, region_refresh_clear)
