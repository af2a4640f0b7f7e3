/* Reads counters from each region server's JMX page, which every version of HBase has. */
#pragma once

#include "cluster/load/meter.h"
#include "net/transport/http.h"

/* Takes `http`. `servers` maps each server's instance to its web address. If `master` is not NULL,
 * that list is read again from there twice a minute. The caller owns the meter. */
Meter *jmx_meter_new(Http *http, const char *master, GHashTable *servers, double timeout);

/* The servers that the master's status page links to, in that form. The caller owns the table. */
GHashTable *jmx_list_servers(Http *http, const char *master, double timeout,
                             GCancellable *cancellable, GError **error);
