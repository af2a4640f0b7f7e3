/* Finds out which service, transport and protocol a gateway speaks. */
#pragma once

#include "net/source/service.h"

/* Sets the endpoint's `framed` and `compact`, and `*service`. All attempts share one deadline.
 * The caller owns the wire that got the answer. */
Wire *handshake(Endpoint *endpoint, const SourceOptions *options, const Service **service,
                GCancellable *cancellable, GError **error);
