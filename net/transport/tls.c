#include "net/transport/tls.h"

#include "base/cancel.h"
#include "base/error.h"

static gboolean set_trusted(GTlsConnection *tls, const char *file, GError **error)
{
    g_autofree char *path = g_canonicalize_filename(file, NULL);
    g_autolist(GTlsCertificate) all = g_tls_certificate_list_new_from_file(path, NULL);
    g_autoptr(GTlsDatabase) trusted = all ? g_tls_file_database_new(path, NULL) : NULL;
    if (!trusted)
        return user_fail(error, "%s holds no certificates in PEM; give such a file with --cacert",
                         file);
    g_tls_connection_set_database(tls, trusted);
    return TRUE;
}

static gboolean set_own_certificate(GTlsConnection *tls, const Access *access, GError **error)
{
    g_autoptr(GError) failure = NULL;
    gboolean is_pkcs12 =
        g_str_has_suffix(access->cert, ".p12") || g_str_has_suffix(access->cert, ".pfx");
    const char *password = access->key_password ? access->key_password : "";
    const char *key = access->key ? access->key : access->cert;
    g_autoptr(GTlsCertificate) own =
        is_pkcs12 ? g_tls_certificate_new_from_file_with_password(access->cert, password, &failure)
                  : g_tls_certificate_new_from_files(access->cert, key, &failure);
    if (!own)
        return user_fail(
            error,
            "cannot use the client certificate %s: %s. With no gateway, --cert takes a PEM file "
            "whose key has no password, or a .p12 file with its password in $ROWSCOPE_KEY_PASSWORD",
            access->cert, failure->message);
    g_tls_connection_set_certificate(tls, own);
    return TRUE;
}

static gboolean note_problems(GTlsConnection *tls G_GNUC_UNUSED,
                              GTlsCertificate *certificate G_GNUC_UNUSED,
                              GTlsCertificateFlags problems, gpointer data)
{
    *(GTlsCertificateFlags *)data = problems;
    return FALSE;
}

static void explain(const Endpoint *endpoint, GTlsCertificateFlags problems, const GError *failure,
                    GError **error)
{
    const char *label = endpoint->label;
    gboolean speaks_tls = g_error_matches(failure, G_TLS_ERROR, G_TLS_ERROR_MISC) ||
                          g_error_matches(failure, G_TLS_ERROR, G_TLS_ERROR_CERTIFICATE_REQUIRED);
    if (problems & G_TLS_CERTIFICATE_UNKNOWN_CA)
        cluster_fail(
            error, ERROR_TLS,
            "the certificate of %s is not trusted; give its issuer's certificate with --cacert",
            label);
    else if (problems & G_TLS_CERTIFICATE_BAD_IDENTITY)
        cluster_fail(
            error, ERROR_TLS,
            "the certificate of %s is for another host name; use that name, or --server-name",
            label);
    else if (problems)
        cluster_fail(error, ERROR_TLS, "the certificate of %s has expired or is not valid", label);
    else if (error_is_cancel(failure))
        cluster_fail(error, ERROR_UNREACHABLE, "%s did not finish the TLS handshake in time",
                     label);
    else if (speaks_tls)
        cluster_fail(error, ERROR_TLS,
                     "%s ended the TLS handshake (%s); it may need a client certificate that it "
                     "trusts; give one with --cert",
                     label, failure->message);
    else
        cluster_fail(error, ERROR_FOREIGN, "the TLS handshake with %s failed: %s", label,
                     failure->message);
}

GIOStream *tls_start(GSocketConnection *connection, const Endpoint *endpoint, gint64 deadline,
                     GCancellable *cancellable, GError **error)
{
    const Access *access = &endpoint->access;
    g_autoptr(GSocketConnectable) identity =
        g_network_address_new(access_name_of(access, endpoint->host), endpoint->port);
    g_autoptr(GIOStream) stream =
        g_tls_client_connection_new(G_IO_STREAM(connection), identity, NULL);
    if (!stream) {
        cluster_fail(error, ERROR_FOREIGN, "TLS needs GIO's module; install glib-networking");
        return NULL;
    }
    GTlsConnection *tls = G_TLS_CONNECTION(stream);
    const char *trusted = access_trusted_file(access);
    if ((trusted && !set_trusted(tls, trusted, error)) ||
        (access->cert && !set_own_certificate(tls, access, error)))
        return NULL;
    g_tls_connection_set_require_close_notify(tls, FALSE);

    GTlsCertificateFlags problems = 0;
    gulong handler =
        g_signal_connect(tls, "accept-certificate", G_CALLBACK(note_problems), &problems);
    g_auto(ChildCancellable) attempt = child_cancellable_until(cancellable, deadline);
    g_autoptr(GError) failure = NULL;
    gboolean done = g_tls_connection_handshake(tls, attempt.own, &failure);
    g_signal_handler_disconnect(tls, handler);
    if (!done && !g_cancellable_set_error_if_cancelled(cancellable, error))
        explain(endpoint, problems, failure, error);
    return done ? g_steal_pointer(&stream) : NULL;
}
