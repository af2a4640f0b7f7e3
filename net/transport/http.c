#include "net/transport/http.h"

#include <string.h>

#include "net/transport/http_errors.h"

struct Http {
    const Curl *curl;
    CURLM *multi;
    Access access;
    GHashTable *secured; /* the servers that have asked for Kerberos */
};

Http *http_new(const Access *access, GError **error)
{
    const Curl *curl = curl_open(error);
    if (!curl)
        return NULL;
    Http http = {curl, curl->multi_init(), *access,
                 g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return g_memdup2(&http, sizeof http);
}

void http_free(Http *http)
{
    http->curl->multi_cleanup(http->multi);
    g_hash_table_unref(http->secured);
    g_free(http);
}

static char *server_of(const HttpCall *call)
{
    const char *start = strchr(call->url, '/') + 2;
    return g_strndup(start, strcspn(start, "/"));
}

static void await_all(Http *http, GCancellable *cancellable)
{
    const Curl *curl = http->curl;
    struct curl_waitfd signal = {g_cancellable_get_fd(cancellable), CURL_WAIT_POLLIN, 0};
    int running = 0;
    while (curl->multi_perform(http->multi, &running) == CURLM_OK && running &&
           !g_cancellable_is_cancelled(cancellable))
        curl->multi_poll(http->multi, &signal, signal.fd >= 0, 1000, NULL);
    if (signal.fd >= 0)
        g_cancellable_release_fd(cancellable);
    for (const CURLMsg *done; (done = curl->multi_info_read(http->multi, &running));) {
        Transfer *transfer = NULL;
        curl->easy_getinfo(done->easy_handle, CURLINFO_PRIVATE, &transfer);
        transfer->result = done->data.result;
    }
}

/* Returns the calls that must be made again, with Kerberos. The caller owns the array. */
static GPtrArray *run_round(Http *http, const GPtrArray *calls, double timeout,
                            GCancellable *cancellable)
{
    const Curl *curl = http->curl;
    g_autofree Transfer *transfers = g_new(Transfer, calls->len + 1);
    for (guint i = 0; i < calls->len; i++) {
        g_autofree char *server = server_of(calls->pdata[i]);
        transfers[i] = (Transfer){
            .curl = curl, .access = &http->access, .call = calls->pdata[i], .timeout = timeout};
        if (transfer_prepare(&transfers[i], g_hash_table_contains(http->secured, server),
                             cancellable))
            curl->multi_add_handle(http->multi, transfers[i].handle);
    }
    await_all(http, cancellable);

    GPtrArray *again = g_ptr_array_new();
    for (Transfer *transfer = transfers; transfer < transfers + calls->len; transfer++) {
        HttpCall *call = transfer->call;
        if (transfer->handle) {
            curl->easy_getinfo(transfer->handle, CURLINFO_RESPONSE_CODE, &call->status);
            curl->multi_remove_handle(http->multi, transfer->handle);
        }
        if (call->status == 401 && transfer->challenged && !call->negotiated) {
            g_hash_table_add(http->secured, server_of(call));
            g_ptr_array_add(again, call);
        } else if (transfer->handle &&
                   !g_cancellable_set_error_if_cancelled(cancellable, &call->error)) {
            http_errors_explain(transfer);
        }
        transfer_clear(transfer);
    }
    return again;
}

void http_run(Http *http, HttpCall *calls, guint count, double timeout, GCancellable *cancellable)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    for (guint i = 0; i < count; i++)
        g_ptr_array_add(all, &calls[i]);
    g_autoptr(GPtrArray) again = run_round(http, all, timeout, cancellable);
    if (again->len)
        g_ptr_array_unref(run_round(http, again, timeout, cancellable));
}
