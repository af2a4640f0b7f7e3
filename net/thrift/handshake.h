/* Finds out which service, transport and protocol a gateway speaks. */
#pragma once

#include "cluster/backend.h"
#include "net/thrift/service.h"

/* Sets the endpoint's mode, and `*service`. A failure names its cause and remedy. All attempts
 * share one deadline. The caller owns the wire that got the answer. */
Wire *handshake(Endpoint *endpoint, const SourceOptions *options, const Service **service,
                GCancellable *cancellable, GError **error);
