/* HTTP requests, several at once, with a deadline, cancellation and a limit on replies. A server
 * that asks for Kerberos gets it. Redirects are not followed, so no secret reaches another server.
 */
#pragma once

#include <gio/gio.h>

#include "cluster/access.h"
#include "net/transport/http_call.h"

/* Keeps connections open between calls. One thread may use it at a time. */
typedef struct Http Http;
Http *http_new(const Access *access, GError **error);
void http_free(Http *http);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Http, http_free)

/* Makes each call and fills in its outcome. */
void http_run(Http *http, HttpCall *calls, guint count, double timeout, GCancellable *cancellable);
