/* Reads each table's bytes and read times from the region servers' JMX pages. */
#pragma once

#include "cluster/access.h"
#include "cluster/load/read_counters.h"

/* It borrows `access`. The caller owns the meter. */
ReadMeter *web_read_meter_new(const Access *access);
