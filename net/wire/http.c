#include "net/wire/http.h"

#include <string.h>

#include "net/error.h"
#include "net/wire/curl.h"

struct Http {
    const Curl *curl;
    CURLM *multi;
};

typedef struct {
    const Curl *curl;
    HttpCall *call;
    CURL *handle;
    CURLcode result;
    char detail[CURL_ERROR_SIZE];
} Transfer;

Http *http_new(GError **error)
{
    const Curl *curl = curl_load(error);
    return curl ? g_memdup2(&(Http){curl, curl->multi_init()}, sizeof(Http)) : NULL;
}

void http_free(Http *http)
{
    http->curl->multi_cleanup(http->multi);
    g_free(http);
}

void http_call_clear(HttpCall *call)
{
    g_free(call->url);
    g_clear_error(&call->error);
    if (call->body)
        g_string_free(call->body, TRUE);
    *call = (HttpCall){0};
}

GArray *http_calls_new(void)
{
    GArray *calls = g_array_new(FALSE, FALSE, sizeof(HttpCall));
    g_array_set_clear_func(calls, (GDestroyNotify)http_call_clear);
    return calls;
}

static size_t take_body(const char *data, size_t one G_GNUC_UNUSED, size_t size, HttpCall *call)
{
    if (size > call->limit - call->body->len)
        return 0;
    g_string_append_len(call->body, data, (gssize)size);
    return size;
}

static size_t take_header(const char *data, size_t one G_GNUC_UNUSED, size_t size,
                          Transfer *transfer)
{
    g_autofree char *line = g_strndup(data, size);
    if (g_ascii_strncasecmp(line, "Date:", strlen("Date:")) == 0) {
        time_t seconds = transfer->curl->getdate(line + strlen("Date:"), NULL);
        transfer->call->date = CLAMP(seconds, 0, G_MAXUINT32) * 1000;
    }
    return size;
}

static void begin(Http *http, Transfer *transfer, HttpCall *call, double timeout)
{
    const Curl *curl = http->curl;
    CURL *handle = curl->easy_init();
    *transfer = (Transfer){curl, call, handle, CURLE_ABORTED_BY_CALLBACK, ""};
    call->body = g_string_new(NULL);
    curl->easy_setopt(handle, CURLOPT_URL, call->url);
    curl->easy_setopt(handle, CURLOPT_PRIVATE, transfer);
    curl->easy_setopt(handle, CURLOPT_ERRORBUFFER, transfer->detail);
    curl->easy_setopt(handle, CURLOPT_WRITEFUNCTION, take_body);
    curl->easy_setopt(handle, CURLOPT_WRITEDATA, call);
    curl->easy_setopt(handle, CURLOPT_HEADERFUNCTION, take_header);
    curl->easy_setopt(handle, CURLOPT_HEADERDATA, transfer);
    curl->easy_setopt(handle, CURLOPT_TIMEOUT_MS, MAX((long)(timeout * 1000), 1));
    curl->easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
    curl->easy_setopt(handle, CURLOPT_USERAGENT, "rowscope/" ROWSCOPE_VERSION);
    /* The cluster is reached as its gateway is, whatever $http_proxy says. */
    curl->easy_setopt(handle, CURLOPT_PROXY, "");
#if CURL_AT_LEAST_VERSION(7, 87, 0)
    curl->easy_setopt(handle, CURLOPT_QUICK_EXIT, 1L); /* do not wait for a name lookup */
#endif
    curl->multi_add_handle(http->multi, handle);
}

static void explain(const Transfer *transfer, double timeout)
{
    HttpCall *call = transfer->call;
    g_autofree char *place = g_strndup(call->url, strcspn(call->url, "?"));
    if (transfer->result == CURLE_OPERATION_TIMEDOUT)
        net_fail(&call->error, NET_ERROR_TIMED_OUT, "%s did not answer within %g s", place,
                 timeout);
    else if (transfer->result == CURLE_COULDNT_CONNECT)
        net_fail(&call->error, NET_ERROR_UNREACHABLE, "nothing is listening at %s", place);
    else if (transfer->result == CURLE_WRITE_ERROR)
        net_fail(&call->error, NET_ERROR_TOO_LARGE, "the reply from %s is larger than %zu MB",
                 place, call->limit >> 20);
    else if (transfer->result != CURLE_OK)
        net_fail(&call->error, NET_ERROR_UNREACHABLE, "cannot read %s: %s", place,
                 *transfer->detail ? transfer->detail
                                   : transfer->curl->easy_strerror(transfer->result));
    else if (call->status != 200)
        net_fail(&call->error, NET_ERROR_REFUSED, "%s answered with HTTP status %ld", place,
                 call->status);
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

void http_run(Http *http, HttpCall *calls, guint count, double timeout, GCancellable *cancellable)
{
    const Curl *curl = http->curl;
    g_autofree Transfer *transfers = g_new(Transfer, count);
    for (guint i = 0; i < count; i++)
        begin(http, &transfers[i], &calls[i], timeout);
    await_all(http, cancellable);
    for (guint i = 0; i < count; i++) {
        curl->easy_getinfo(transfers[i].handle, CURLINFO_RESPONSE_CODE, &calls[i].status);
        if (!g_cancellable_set_error_if_cancelled(cancellable, &calls[i].error))
            explain(&transfers[i], timeout);
        curl->multi_remove_handle(http->multi, transfers[i].handle);
        curl->easy_cleanup(transfers[i].handle);
    }
}
