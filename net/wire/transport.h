/* A Thrift transport over a GIO socket, plain or framed, with a deadline, cancellation and a limit
 * on replies. The library's own transports have none of these, and do not buffer reads. */
#pragma once

#include <thrift/c_glib/transport/thrift_transport.h>

#include "keys/bytes.h"
#include "net/wire/endpoint.h"

enum {
    TRANSPORT_MAX_REPLY = 256 << 20
};

typedef struct {
    ThriftTransport parent;
    const Endpoint *endpoint;
    GSocketConnection *connection; /* NULL until the first call */
    GCancellable *cancellable;
    gint64 deadline;
    /* The first failure since the call began. Every read after it fails at once. */
    GError *error;

    GByteArray *request;
    GByteArray *buffer; /* the reply, unread from `position` on */
    gsize position;
    gsize received;   /* bytes of this reply so far */
    gsize frame_left; /* bytes of this frame still to come */
} Transport;

/* The transport borrows the endpoint. The caller owns a reference. */
Transport *transport_new(const Endpoint *endpoint);

/* Sends what has been written, connecting first if need be, and waits for the reply to begin.
 * With `may_resend`, a connection that the gateway has dropped is replaced without a word. */
gboolean transport_exchange(Transport *transport, gboolean may_resend);

/* The next `length` bytes, valid until the next read. Memory grows only as they arrive. */
gboolean transport_take(Transport *transport, gsize length, Bytes *bytes);

/* What has arrived and not been read. */
Bytes transport_pending(const Transport *transport);

void transport_disconnect(Transport *transport);
