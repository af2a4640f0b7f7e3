/* Reads a region server's log of slow and large calls, which HBase has from 2.3 on. */
#pragma once

#include "cluster/load/logged_calls.h"
#include "net/rpc/operation.h"

/* As LiveLoad.read_call_log. */
gboolean rpc_read_call_log(const Cluster *cluster, CallLog *log, GCancellable *cancellable,
                           GError **error);
