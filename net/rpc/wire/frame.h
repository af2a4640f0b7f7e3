/* A call and its reply as bytes. Each is a length, a header, a message and perhaps cells. */
#pragma once

#include "net/shared/message.h"
#include "net/transport/endpoint.h"

enum {
    FRAME_MAX_LENGTH = 256 << 20
};

/* A connection is to one of these. */
typedef enum {
    SERVICE_CLIENT,
    SERVICE_ADMIN,
    SERVICE_MASTER,
    SERVICE_REGISTRY,
    SERVICE_COUNT
} Service;

typedef struct {
    Service service;
    const char *method;
    const ProtobufCMessage *request; /* NULL for one with no fields */
    const ProtobufCMessageDescriptor *answer;
    Bytes cells;      /* a cell block to send */
    gsize most_bytes; /* if not 0, a larger reply is ERROR_TOO_LARGE, and is not read */
} RpcCall;

typedef struct {
    GString *frame; /* without its length */
    ProtobufCMessage *message;
    Bytes cells; /* a cell block, within the frame */
} Reply;

void reply_clear(Reply *reply);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reply, reply_clear)

/* What a connection begins with. `user` is NULL where Kerberos has named the user. */
void frame_append_greeting(GString *out, Service service, const char *user);
/* The server gives the call up after `milliseconds`. */
void frame_append_call(GString *out, const RpcCall *call, guint32 id, guint32 milliseconds);

/* Fills the rest of the reply from its `frame`. An exception from the server is an error.
 * `*in_step` says whether the connection can take another call. */
gboolean frame_read_reply(Reply *reply, const RpcCall *call, guint32 id, const Endpoint *server,
                          gboolean *in_step, GError **error);
/* Sets `error` and returns FALSE. */
gboolean frame_fail_malformed(const char *server, const char *problem, GError **error);
