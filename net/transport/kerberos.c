#include "net/transport/kerberos.h"

#include <gssapi/gssapi.h>
#include <gssapi/gssapi_krb5.h>
#include <string.h>

#include "base/cancel.h"
#include "base/error.h"
#include "net/transport/library.h"

#define LIBRARY "libgssapi_krb5.so.2"

// clang-format off
#define SYMBOLS(X) \
    X(gss_import_name) X(gss_release_name) X(gss_init_sec_context) X(gss_delete_sec_context) \
    X(gss_wrap) X(gss_unwrap) X(gss_release_buffer) X(gss_display_status) \
    X(gss_mech_krb5) X(GSS_KRB5_NT_PRINCIPAL_NAME) X(GSS_C_NT_HOSTBASED_SERVICE)
// clang-format on

/* Filled before the first Kerberos is made. */
static struct {
    SYMBOLS(LIBRARY_POINTER)
} gss;

struct Kerberos {
    char *peer;
    gboolean for_http;
    gss_name_t name;
    gss_ctx_id_t context;
    GString *first_token;
};

static gpointer open_library(gpointer unused G_GNUC_UNUSED)
{
    return library_open(LIBRARY, (const char *[]){SYMBOLS(LIBRARY_NAME) NULL}, &gss) ? &gss : NULL;
}

static gss_buffer_desc buffer_of(Bytes bytes)
{
    return (gss_buffer_desc){bytes.length, (char *)bytes.data};
}

static void take_buffer(gss_buffer_desc *buffer, GString *out)
{
    bytes_append(out, (Bytes){buffer->value, buffer->length});
    gss.gss_release_buffer(&(OM_uint32){0}, buffer);
}

static const char *remedy_for(const char *cause)
{
    static const char *const remedies[][2] = {
        {"xpired", "renew it with kinit"},
        {"redentials", "get a ticket with kinit"},
        {"not found in Kerberos database",
         "give the service's name with --principal, or its host name with --server-name"},
        {"KDC", "check the realm's servers in krb5.conf"},
        {"realm", "check the realm's servers in krb5.conf"},
        {"skew", "correct this machine's clock"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(remedies); i++)
        if (strstr(cause, remedies[i][0]))
            return remedies[i][1];
    return "`klist` shows the tickets";
}

static gboolean check(const Kerberos *kerberos, OM_uint32 major, OM_uint32 minor, GError **error)
{
    if (!GSS_ERROR(major))
        return TRUE;
    gss_buffer_desc text = GSS_C_EMPTY_BUFFER;
    g_autoptr(GString) cause = g_string_new(NULL);
    gss.gss_display_status(&(OM_uint32){0}, minor ? minor : major,
                           minor ? GSS_C_MECH_CODE : GSS_C_GSS_CODE, GSS_C_NO_OID, &(OM_uint32){0},
                           &text);
    take_buffer(&text, cause);
    return cluster_fail(error, ERROR_DENIED, "Kerberos with %s failed: %s; %s", kerberos->peer,
                        cause->str, remedy_for(cause->str));
}

static gboolean step(Kerberos *kerberos, gss_OID mechanism, Bytes answer, GString *out,
                     GError **error)
{
    gss_buffer_desc input = buffer_of(answer);
    gss_buffer_desc output = GSS_C_EMPTY_BUFFER;
    OM_uint32 minor = 0;
    OM_uint32 major = gss.gss_init_sec_context(
        &minor, GSS_C_NO_CREDENTIAL, &kerberos->context, kerberos->name, mechanism,
        GSS_C_MUTUAL_FLAG | GSS_C_SEQUENCE_FLAG | GSS_C_INTEG_FLAG | GSS_C_CONF_FLAG, 0,
        GSS_C_NO_CHANNEL_BINDINGS, &input, NULL, &output, NULL, NULL);
    take_buffer(&output, out);
    return check(kerberos, major, minor, error) &&
           (major == GSS_S_COMPLETE || answer.length == 0 ||
            cluster_fail(error, ERROR_DENIED, "%s did not prove who it is", kerberos->peer));
}

static gboolean begin(Kerberos *kerberos, GError **error)
{
    static gss_OID_desc spnego = {6, (char *)"\x2b\x06\x01\x05\x05\x02"};
    gss_buffer_desc name = buffer_of(bytes_of(kerberos->peer));
    OM_uint32 minor = 0;
    OM_uint32 major =
        gss.gss_import_name(&minor, &name,
                            strchr(kerberos->peer, '/') ? (gss_OID)*gss.GSS_KRB5_NT_PRINCIPAL_NAME
                                                        : *gss.GSS_C_NT_HOSTBASED_SERVICE,
                            &kerberos->name);
    if (!check(kerberos, major, minor, error) ||
        !step(kerberos, (gss_OID)*gss.gss_mech_krb5, BYTES_NONE, kerberos->first_token, error))
        return FALSE;
    if (!kerberos->for_http)
        return TRUE;
    /* SPNEGO hides why Kerberos failed, so it goes second, when the ticket is in the cache. */
    gss.gss_delete_sec_context(&minor, &kerberos->context, GSS_C_NO_BUFFER);
    return step(kerberos, &spnego, BYTES_NONE, g_string_truncate(kerberos->first_token, 0), error);
}

static void begin_in_thread(GTask *task, gpointer source G_GNUC_UNUSED, gpointer data,
                            GCancellable *cancellable G_GNUC_UNUSED)
{
    const Kerberos *wanted = data;
    g_autoptr(Kerberos) kerberos = g_new(Kerberos, 1);
    *kerberos = (Kerberos){.peer = g_strdup(wanted->peer),
                           .for_http = wanted->for_http,
                           .first_token = g_string_new(NULL)};
    GError *failure = NULL;
    if (begin(kerberos, &failure))
        g_task_return_pointer(task, g_steal_pointer(&kerberos), (GDestroyNotify)kerberos_free);
    else
        g_task_return_error(task, failure);
}

Kerberos *kerberos_start(const char *principal, const char *host, gboolean for_http, GString *token,
                         gint64 deadline, GCancellable *cancellable, GError **error)
{
    static GOnce once = G_ONCE_INIT;
    if (!g_once(&once, open_library, NULL)) {
        cluster_fail(error, ERROR_DENIED, "Kerberos needs " LIBRARY "; install MIT Kerberos");
        return NULL;
    }
    GString *peer = g_string_new(principal);
    if (strchr(principal, '/'))
        g_string_replace(peer, "_HOST", host, 1);
    else
        g_string_append_printf(peer, "@%s", host);
    Kerberos wanted = {.peer = g_string_free(peer, FALSE),
                       .for_http = for_http,
                       .first_token = g_string_new(NULL)};

    /* GSSAPI cannot be interrupted, so a thread is left to wait for a KDC that does not answer. */
    g_auto(ChildCancellable) wait = child_cancellable_until(cancellable, deadline);
    g_autoptr(GTask) task = g_task_new(NULL, wait.own, NULL, NULL);
    g_task_set_task_data(task, g_memdup2(&wanted, sizeof wanted), (GDestroyNotify)kerberos_free);
    g_task_set_return_on_cancel(task, TRUE);
    g_task_run_in_thread_sync(task, begin_in_thread);
    g_autoptr(GError) failure = NULL;
    Kerberos *kerberos = g_task_propagate_pointer(task, &failure);
    if (kerberos)
        bytes_append(token, bytes_of_string(kerberos->first_token));
    else if (error_is_cancel(failure) && !g_cancellable_is_cancelled(cancellable))
        cluster_fail(error, ERROR_DENIED, "the KDC gave no ticket for %s in time; %s", wanted.peer,
                     remedy_for("KDC"));
    else
        call_succeeded(&failure, error);
    return kerberos;
}

void kerberos_free(Kerberos *kerberos)
{
    OM_uint32 minor = 0;
    if (kerberos->context)
        gss.gss_delete_sec_context(&minor, &kerberos->context, GSS_C_NO_BUFFER);
    if (kerberos->name)
        gss.gss_release_name(&minor, &kerberos->name);
    g_string_free(kerberos->first_token, TRUE);
    g_free(kerberos->peer);
    g_free(kerberos);
}

const char *kerberos_peer(const Kerberos *kerberos)
{
    return kerberos->peer;
}

gboolean kerberos_finish(Kerberos *kerberos, Bytes answer, GString *out, GError **error)
{
    if (answer.length == 0)
        return cluster_fail(error, ERROR_DENIED, "%s did not prove who it is", kerberos->peer);
    return step(kerberos, (gss_OID)*gss.gss_mech_krb5, answer, out, error);
}

gboolean kerberos_wrap(Kerberos *kerberos, Bytes plain, gboolean encrypt, GString *out,
                       GError **error)
{
    gss_buffer_desc input = buffer_of(plain);
    gss_buffer_desc output = GSS_C_EMPTY_BUFFER;
    OM_uint32 minor = 0;
    OM_uint32 major =
        gss.gss_wrap(&minor, kerberos->context, encrypt, GSS_C_QOP_DEFAULT, &input, NULL, &output);
    take_buffer(&output, out);
    return check(kerberos, major, minor, error);
}

gboolean kerberos_unwrap(Kerberos *kerberos, Bytes wrapped, gboolean must_be_encrypted,
                         GString *out, GError **error)
{
    gss_buffer_desc input = buffer_of(wrapped);
    gss_buffer_desc output = GSS_C_EMPTY_BUFFER;
    OM_uint32 minor = 0;
    int encrypted = 0;
    OM_uint32 major = gss.gss_unwrap(&minor, kerberos->context, &input, &output, &encrypted, NULL);
    take_buffer(&output, out);
    /* A replayed or misplaced token is only a warning for GSSAPI, so the status is checked here. */
    return (major == GSS_S_COMPLETE && (encrypted || !must_be_encrypted)) ||
           cluster_fail(error, ERROR_MALFORMED,
                        "a reply from %s failed its Kerberos integrity check", kerberos->peer);
}
