#include "net/transport/transfer.h"

#include <string.h>

#include "base/cancel.h"
#include "base/error.h"
#include "net/transport/kerberos.h"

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
    if (access->cacert) {
        curl->easy_setopt(transfer->handle, CURLOPT_CAINFO, access->cacert);
        curl->easy_setopt(transfer->handle, CURLOPT_CAPATH, NULL);
    }
    curl->easy_setopt(transfer->handle, CURLOPT_SSLCERT, access->cert);
    curl->easy_setopt(transfer->handle, CURLOPT_SSLKEY, access->key);
    /* With none, OpenSSL would ask for it on the terminal. */
    curl->easy_setopt(transfer->handle, CURLOPT_KEYPASSWD,
                      access->key_password ? access->key_password : "");
}

gboolean transfer_prepare(Transfer *transfer, gboolean negotiate, GCancellable *cancellable)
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

void transfer_clear(Transfer *transfer)
{
    transfer->curl->easy_cleanup(transfer->handle);
    transfer->curl->slist_free_all(transfer->headers);
    transfer->curl->slist_free_all(transfer->route);
    g_free(transfer->service);
}
