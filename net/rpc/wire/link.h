/* One connection to one service of a server. It carries one call at a time. */
#pragma once

#include "net/rpc/wire/frame.h"
#include "net/rpc/wire/security.h"

typedef struct Link Link;

/* It borrows `server` and `security`, and connects when it is first used. The caller owns the link.
 */
Link *link_new(const Endpoint *server, Service service, Security *security);
void link_free(Link *link);

/* `reply` must be empty. After ERROR_UNREACHABLE, the call has not been sent. */
gboolean link_call(Link *link, const RpcCall *call, Reply *reply, gint64 deadline,
                   GCancellable *cancellable, GError **error);
