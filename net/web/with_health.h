/* Completes a source's own counters with what only the servers' web pages say. */
#pragma once

#include "cluster/access.h"
#include "cluster/load/meter.h"

/* Takes `counters`. With NULL for `access`, which it borrows, nothing will use the web pages. The
 * caller owns the meter. */
Meter *meter_with_health(Meter *counters, const Access *access);
