/* A region server's status page. It is /rs-status, and from HBase 3 on /regionserver.jsp. */
#pragma once

#include "net/transport/http.h"

typedef struct {
    Http *http;
    const char *web; /* the server's web address */
    gboolean is_jsp; /* set by the first fetch that is redirected */
} StatusPage;

/* `query` is "" or begins with '?'. The caller clears the finished call. */
HttpCall status_page_fetch(StatusPage *page, const char *query, double timeout,
                           GCancellable *cancellable);

/* The web address of the active master, which the page links to; or NULL. The caller frees it. */
char *status_page_master(StatusPage *page, double timeout, GCancellable *cancellable);
