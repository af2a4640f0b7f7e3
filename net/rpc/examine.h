/* What `doctor` checks on a connection with no gateway. */
#pragma once

#include "cluster/examination.h"
#include "net/rpc/operation.h"

/* As SourceOps.examine, for the target's hosts, the master and the region servers. */
gboolean examine_cluster(const Cluster *cluster, Examination *examination);
