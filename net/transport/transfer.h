/* One HTTP request as a libcurl handle. */
#pragma once

#include <gio/gio.h>

#include "cluster/access.h"
#include "net/transport/curl.h"
#include "net/transport/http_call.h"

typedef struct {
    const Curl *curl;
    const Access *access;
    HttpCall *call;
    double timeout;
    CURL *handle;
    struct curl_slist *headers;
    struct curl_slist *route;
    char *service;       /* that a Kerberos token was sent for, or NULL */
    gboolean challenged; /* the server asked for one */
    gsize sent;          /* bytes of the Thrift call that libcurl has taken */
    CURLcode result;
    char detail[CURL_ERROR_SIZE];
} Transfer;

/* Makes the handle, from the first four members. FALSE, with the call's error set, if it cannot
 * get a Kerberos token. */
gboolean transfer_prepare(Transfer *transfer, gboolean negotiate, GCancellable *cancellable);
void transfer_clear(Transfer *transfer);
