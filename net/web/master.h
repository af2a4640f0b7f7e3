/* Reads the whole cluster's counters from one page of the master, which HBase has from 2.5 on. */
#pragma once

#include "cluster/load/meter.h"
#include "net/transport/http.h"

/* Takes `http`. The caller owns the meter. On an older HBase, reading it fails with
 * ERROR_UNKNOWN_METHOD. */
Meter *master_meter_new(Http *http, const char *url, double timeout);
