/* Reads the signs of a stalled server from its JMX page: a long queue, time spent in GC, and
 * blocked updates. Rates do not show a stall, because they only fall. */
#pragma once

#include "cluster/load/measurement.h"
#include "net/transport/http.h"

/* The last figures of each server. */
typedef struct HealthLog HealthLog;

/* The caller owns the log. */
HealthLog *health_log_new(void);
void health_log_free(HealthLog *log);

/* Sets the health of each server in the measurement. Asks the servers again if the log is old. */
void health_fill(HealthLog *log, Http *http, Measurement *measurement, GCancellable *cancellable);
