/* TLS on a socket, from GIO. It loads its TLS module when that is first needed. */
#pragma once

#include "net/transport/endpoint.h"

/* Does the handshake, and verifies the certificate and its host name. If the other end does not
 * speak TLS, the error is ERROR_FOREIGN. The caller owns the stream. */
GIOStream *tls_start(GSocketConnection *connection, const Endpoint *endpoint, gint64 deadline,
                     GCancellable *cancellable, GError **error);
