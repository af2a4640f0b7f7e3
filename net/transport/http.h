/* HTTP requests, several at once, with a deadline, cancellation and a limit on replies. A server
 * that asks for Kerberos gets it. Redirects are not followed, so no secret reaches another server.
 */
#pragma once

#include <gio/gio.h>

#include "base/bytes.h"
#include "cluster/access.h"

/* One request and its result. */
typedef struct {
    char *url;
    gsize limit;  /* on the reply's size */
    Bytes thrift; /* if not empty, posted at most once, with the headers that only the gateway may
                     see */

    GString *body;
    long status;
    gint64 date; /* the server's clock in epoch milliseconds, to the second; 0 if it gave none */
    gboolean negotiated; /* a Kerberos token was sent */
    GError *error;       /* set for any status but 200 as well */
} HttpCall;

void http_call_clear(HttpCall *call);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HttpCall, http_call_clear)
/* An array of HttpCall that clears its items. The caller owns it. */
GArray *http_calls_new(void);

/* Keeps connections open between calls. One thread may use it at a time. */
typedef struct Http Http;
Http *http_new(const Access *access, GError **error);
void http_free(Http *http);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Http, http_free)

/* Makes each call and fills in its outcome. */
void http_run(Http *http, HttpCall *calls, guint count, double timeout, GCancellable *cancellable);
