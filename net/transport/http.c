#include "net/transport/http.h"

#include <curl/curl.h>
#include <string.h>

#include "base/cancel.h"
#include "base/error.h"
#include "base/escape.h"
#include "net/transport/kerberos.h"
#include "net/transport/library.h"

/* Linking it would load thirty more libraries, and make every lookup over a plain socket 50%
 * slower. */
#define LIBRARY "libcurl.so.4"

enum {
    MAX_TITLE = 200
};

// clang-format off
#define CURL_FUNCTIONS(X) \
    X(global_init) X(getdate) X(slist_append) X(slist_free_all) \
    X(easy_init) X(easy_setopt) X(easy_getinfo) X(easy_strerror) X(easy_cleanup) \
    X(multi_init) X(multi_add_handle) X(multi_perform) X(multi_poll) X(multi_info_read) \
    X(multi_remove_handle) X(multi_cleanup)
// clang-format on

typedef struct {
#define DECLARE(name) __typeof__(curl_##name) *(name);
    CURL_FUNCTIONS(DECLARE)
#undef DECLARE
} Curl;

struct Http {
    const Curl *curl;
    CURLM *multi;
    Access access;
    GHashTable *secured; /* the servers that have asked for Kerberos */
};

/* One request as a libcurl handle. */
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

static gpointer open_library(gpointer data)
{
    Curl *curl = data;
#define NAME(name) "curl_" #name,
    gboolean whole = library_open(LIBRARY, (const char *[]){CURL_FUNCTIONS(NAME) NULL}, curl);
    return whole && curl->global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK ? curl : NULL;
}

static const Curl *open_curl(GError **error)
{
    static GOnce once = G_ONCE_INIT;
    static Curl curl;
    if (!g_once(&once, open_library, &curl))
        cluster_fail(error, ERROR_UNREACHABLE,
                     "HTTP needs " LIBRARY " 7.66 or later; install libcurl");
    return once.retval;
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
    g_autofree char *line = g_ascii_strdown(data, (gssize)size);
    if (g_str_has_prefix(line, "date:")) {
        time_t seconds = transfer->curl->getdate(line + strlen("date:"), NULL);
        transfer->call->date = CLAMP(seconds, 0, G_MAXUINT32) * 1000;
    }
    transfer->challenged |=
        g_str_has_prefix(line, "www-authenticate:") && strstr(line, "negotiate");
    return size;
}

/* When a connection that it has used before closes with no reply, libcurl sends the request again.
 * It cannot do that with a body that comes from a function, and that it cannot rewind. */
static size_t give_body(char *into, size_t one G_GNUC_UNUSED, size_t size, Transfer *transfer)
{
    Bytes part = bytes_head(bytes_skip(transfer->call->thrift, transfer->sent), size);
    memcpy(into, part.data, part.length);
    transfer->sent += part.length;
    return part.length;
}

static void add_header(Transfer *transfer, const char *front, const char *rest)
{
    g_autofree char *line = g_strconcat(front, rest, NULL);
    transfer->headers = transfer->curl->slist_append(transfer->headers, line);
}

/* Each request needs a fresh token. libcurl could make it, but would not say why it failed. */
static gboolean add_token(Transfer *transfer, const char *host, GCancellable *cancellable)
{
    HttpCall *call = transfer->call;
    const char *principal = call->thrift.length ? transfer->access->principal : NULL;

    g_autoptr(GString) token = g_string_new(NULL);
    g_autoptr(Kerberos) kerberos =
        kerberos_start(principal ? principal : "HTTP", host, TRUE, token,
                       seconds_from_now(transfer->timeout), cancellable, &call->error);
    if (!kerberos)
        return FALSE;
    g_autofree char *encoded = g_base64_encode((const guchar *)token->str, token->len);
    add_header(transfer, "Authorization: Negotiate ", encoded);
    transfer->service = g_strdup(kerberos_peer(kerberos));
    return call->negotiated = TRUE;
}

static void set_post(Transfer *transfer)
{
    const Access *access = transfer->access;
    g_auto(GStrv) lines = g_strsplit(access->headers ? access->headers : "", "\n", -1);
    for (char **line = lines; *line; line++)
        add_header(transfer, *line, NULL);
    if (access->do_as)
        add_header(transfer, "doAs: ", access->do_as);
    add_header(transfer, "Content-Type: application/x-thrift", NULL);
    add_header(transfer, "Expect:", NULL);
    transfer->curl->easy_setopt(transfer->handle, CURLOPT_POSTFIELDSIZE_LARGE,
                                (curl_off_t)transfer->call->thrift.length);
    transfer->curl->easy_setopt(transfer->handle, CURLOPT_POST, 1L);
    transfer->curl->easy_setopt(transfer->handle, CURLOPT_READFUNCTION, give_body);
    transfer->curl->easy_setopt(transfer->handle, CURLOPT_READDATA, transfer);
}

/* The request names the server as its certificate does, and goes to the host that was given. */
static void set_address(Transfer *transfer, GUri *uri, const char *name)
{
    const Curl *curl = transfer->curl;
    const char *host = g_uri_get_host(uri);
    g_autofree char *url =
        g_uri_join(G_URI_FLAGS_ENCODED, g_uri_get_scheme(uri), NULL, name, g_uri_get_port(uri),
                   g_uri_get_path(uri), g_uri_get_query(uri), NULL);
    g_autofree char *route = g_strdup_printf(strchr(host, ':') ? "::[%s]:" : "::%s:", host);
    /* An empty proxy overrides $http_proxy: the cluster is reached one way, by Thrift and HTTP. */
    g_autofree char *proxy = transfer->access->proxy
                                 ? g_strconcat("socks5h://", transfer->access->proxy, NULL)
                                 : g_strdup("");
    if (name != host)
        transfer->route = curl->slist_append(NULL, route);
    curl->easy_setopt(transfer->handle, CURLOPT_URL, url);
    curl->easy_setopt(transfer->handle, CURLOPT_CONNECT_TO, transfer->route);
    curl->easy_setopt(transfer->handle, CURLOPT_PROXY, proxy);
    curl->easy_setopt(transfer->handle, CURLOPT_NOPROXY, "");
}

static void set_certificates(const Transfer *transfer)
{
    const Curl *curl = transfer->curl;
    const Access *access = transfer->access;
    const char *trusted = access_trusted_file(access);
    if (trusted) {
        curl->easy_setopt(transfer->handle, CURLOPT_CAINFO, trusted);
        curl->easy_setopt(transfer->handle, CURLOPT_CAPATH, NULL);
    }
    curl->easy_setopt(transfer->handle, CURLOPT_SSLCERT, access->cert);
    curl->easy_setopt(transfer->handle, CURLOPT_SSLKEY, access->key);
    /* With none, OpenSSL would ask for it on the terminal. */
    curl->easy_setopt(transfer->handle, CURLOPT_KEYPASSWD,
                      access->key_password ? access->key_password : "");
}

/* Makes the handle, from the first four members. FALSE, with the call's error set, if it cannot
 * get a Kerberos token. */
static gboolean transfer_prepare(Transfer *transfer, gboolean negotiate, GCancellable *cancellable)
{
    const Curl *curl = transfer->curl;
    HttpCall *call = transfer->call;
    call->body = call->body ? g_string_truncate(call->body, 0) : g_string_new(NULL);
    g_autoptr(GUri) uri = g_uri_parse(call->url, G_URI_FLAGS_ENCODED, NULL);
    if (!uri)
        return cluster_fail(&call->error, ERROR_UNREACHABLE, "%s is not a URL", call->url);
    const char *name = access_name_of(transfer->access, g_uri_get_host(uri));
    if (negotiate && !add_token(transfer, name, cancellable))
        return FALSE;

    CURL *handle = transfer->handle = curl->easy_init();
    transfer->result = CURLE_ABORTED_BY_CALLBACK;
    set_address(transfer, uri, name);
    set_certificates(transfer);
    if (call->thrift.length)
        set_post(transfer);
    curl->easy_setopt(handle, CURLOPT_HTTPHEADER, transfer->headers);
    curl->easy_setopt(handle, CURLOPT_PRIVATE, transfer);
    curl->easy_setopt(handle, CURLOPT_ERRORBUFFER, transfer->detail);
    curl->easy_setopt(handle, CURLOPT_WRITEFUNCTION, take_body);
    curl->easy_setopt(handle, CURLOPT_WRITEDATA, call);
    curl->easy_setopt(handle, CURLOPT_HEADERFUNCTION, take_header);
    curl->easy_setopt(handle, CURLOPT_HEADERDATA, transfer);
    curl->easy_setopt(handle, CURLOPT_TIMEOUT_MS, MAX((long)(transfer->timeout * 1000), 1));
    curl->easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
    curl->easy_setopt(handle, CURLOPT_USERAGENT, "rowscope/" ROWSCOPE_VERSION);
#if CURL_AT_LEAST_VERSION(7, 87, 0)
    curl->easy_setopt(handle, CURLOPT_QUICK_EXIT, 1L); /* do not wait for a name lookup */
#endif
    return TRUE;
}

static void transfer_clear(Transfer *transfer)
{
    transfer->curl->easy_cleanup(transfer->handle);
    transfer->curl->slist_free_all(transfer->headers);
    transfer->curl->slist_free_all(transfer->route);
    g_free(transfer->service);
}

/* ": " and the title of an error page, or "". The caller frees it. */
static char *title_of(const Transfer *transfer)
{
    GString *body = transfer->call->body;
    access_scrub(transfer->access, body->str);
    const char *title = strstr(body->str, "<title>");
    if (!title)
        return g_strdup("");
    title += strlen("<title>");
    g_autofree char *text =
        escape((Bytes){title, MIN(strcspn(title, "<\r\n"), MAX_TITLE)}, ESCAPE_MESSAGE);
    return g_strconcat(": ", text, NULL);
}

static void explain_status(const Transfer *transfer, const char *place, GError **error)
{
    long status = transfer->call->status;
    g_autofree char *title = title_of(transfer);
    gboolean denied = status == 401 || status == 403;
    if (denied && transfer->service)
        cluster_fail(error, ERROR_DENIED,
                     "%s refused the Kerberos ticket for %s (HTTP status %ld%s); %s", place,
                     transfer->service, status, title,
                     transfer->call->thrift.length
                         ? "if the service has another name, give it with --principal"
                         : "it may be open to administrators only");
    else if (denied)
        cluster_fail(error, ERROR_DENIED, "%s refused the request (HTTP status %ld%s); %s", place,
                     status, title,
                     transfer->call->thrift.length
                         ? "check the credentials that you send with --header"
                         : "it may be open to administrators only");
    else if (transfer->call->thrift.length && transfer->access->do_as &&
             (strstr(title, "impersonate") || strstr(title, "proxyuser")))
        cluster_fail(error, ERROR_DENIED, "%s refused --do-as%s", place, title);
    else
        cluster_fail(error, status > 501 ? ERROR_UNAVAILABLE : ERROR_REFUSED,
                     "%s answered with HTTP status %ld%s", place, status,
                     status / 100 == 3 ? ", a redirect, which is not followed" : title);
}

static gboolean explain_tls(const Transfer *transfer, const char *place, const char *detail,
                            GError **error)
{
    CURLcode result = transfer->result;
    const char *remedy = NULL;
    if (result == CURLE_PEER_FAILED_VERIFICATION)
        remedy = strstr(detail, "name") && !strstr(detail, "problem")
                     ? "connect with the host name that its certificate has, or give that name "
                       "with --server-name"
                     : "give its issuer's certificate with --cacert";
    else if (result == CURLE_SSL_CACERT_BADFILE)
        remedy = "give a file of trusted certificates, in PEM form, with --cacert";
    else if (result == CURLE_SSL_CERTPROBLEM)
        remedy = "--cert and --key take PEM files, and $ROWSCOPE_KEY_PASSWORD unlocks the key";
    else if (strstr(detail, "alert"))
        remedy = "it may need a client certificate; give one with --cert and --key";
    else if (result == CURLE_SSL_CONNECT_ERROR && strstr(detail, "wrong version number"))
        remedy = "it does not speak TLS, so try http://";
    if (remedy)
        cluster_fail(error, ERROR_TLS, "TLS with %s failed: %s; %s", place, detail, remedy);
    return remedy != NULL;
}

/* Sets the error of the transfer's call, if the call failed. */
static void transfer_explain(const Transfer *transfer)
{
    HttpCall *call = transfer->call;
    GError **error = &call->error;
    CURLcode result = transfer->result;
    g_autofree char *place = g_strndup(call->url, strcspn(call->url, "?"));
    const char *detail =
        *transfer->detail ? transfer->detail : transfer->curl->easy_strerror(result);
    if (result == CURLE_OK && call->status != 200)
        explain_status(transfer, place, error);
    else if (result == CURLE_OK || explain_tls(transfer, place, detail, error))
        return;
    else if (result == CURLE_OPERATION_TIMEDOUT)
        cluster_fail(error, ERROR_TIMED_OUT, "%s did not answer within %.3g s", place,
                     transfer->timeout);
    else if (result == CURLE_COULDNT_RESOLVE_HOST)
        cluster_fail(error, ERROR_NO_HOST, "cannot find the host of %s; check its name", place);
    else if (result == CURLE_WRITE_ERROR)
        cluster_fail(error, ERROR_TOO_LARGE, "the reply from %s is larger than %zu MB", place,
                     call->limit >> 20);
    else if (result == CURLE_SEND_FAIL_REWIND)
        cluster_fail(error, ERROR_CLOSED, "%s closed the connection without answering", place);
    else if (result == CURLE_UNSUPPORTED_PROTOCOL)
        cluster_fail(error, ERROR_FOREIGN, "%s does not answer in plain HTTP; try https://", place);
    else if (transfer->access->proxy &&
             (result == CURLE_COULDNT_CONNECT || strstr(detail, "SOCKS")))
        cluster_fail(error, ERROR_UNREACHABLE, "cannot reach %s through the proxy at %s: %s", place,
                     transfer->access->proxy, detail);
    else if (result == CURLE_COULDNT_CONNECT)
        cluster_fail(error, ERROR_UNREACHABLE, "nothing is listening at %s", place);
    else
        cluster_fail(error, ERROR_CLOSED, "cannot read %s: %s", place, detail);
}

Http *http_new(const Access *access, GError **error)
{
    const Curl *curl = open_curl(error);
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
            transfer_explain(transfer);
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
