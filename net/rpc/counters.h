/* Load counters, straight from each region server. They are as of now, with no report to the master
 * to wait for. */
#pragma once

#include "cluster/load/meter.h"
#include "net/rpc/operation.h"

/* It borrows the cluster. The caller owns the meter. */
Meter *counters_meter_new(const Cluster *cluster);
