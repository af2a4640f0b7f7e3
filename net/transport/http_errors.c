#include "net/transport/http_errors.h"

#include <string.h>

#include "base/error.h"
#include "base/escape.h"

enum {
    MAX_TITLE = 200
};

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
                     transfer->call->thrift.length ? "--principal names another service"
                                                   : "it may be open to administrators only");
    else if (denied)
        cluster_fail(error, ERROR_DENIED, "%s refused the request (HTTP status %ld%s); %s", place,
                     status, title,
                     transfer->call->thrift.length ? "check the credentials, which --header sends"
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
                     ? "connect by the name in it, or give that with --server-name"
                     : "give its issuer's certificate with --cacert";
    else if (result == CURLE_SSL_CACERT_BADFILE)
        remedy = "--cacert takes certificates in PEM form";
    else if (result == CURLE_SSL_CERTPROBLEM)
        remedy = "--cert and --key take PEM files, and $ROWSCOPE_KEY_PASSWORD unlocks the key";
    else if (strstr(detail, "alert"))
        remedy = "it may want a client certificate, which --cert and --key give";
    else if (result == CURLE_SSL_CONNECT_ERROR && strstr(detail, "wrong version number"))
        remedy = "it does not speak TLS, so try http://";
    if (remedy)
        cluster_fail(error, ERROR_TLS, "TLS with %s failed: %s; %s", place, detail, remedy);
    return remedy != NULL;
}

void http_errors_explain(const Transfer *transfer)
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
        cluster_fail(error, ERROR_FOREIGN, "%s does not answer in plain HTTP; it may want https://",
                     place);
    else if (transfer->access->proxy &&
             (result == CURLE_COULDNT_CONNECT || strstr(detail, "SOCKS")))
        cluster_fail(error, ERROR_UNREACHABLE, "cannot reach %s through the proxy at %s: %s", place,
                     transfer->access->proxy, detail);
    else if (result == CURLE_COULDNT_CONNECT)
        cluster_fail(error, ERROR_UNREACHABLE, "nothing is listening at %s", place);
    else
        cluster_fail(error, ERROR_CLOSED, "cannot read %s: %s", place, detail);
}
