#include "base/error.h"

GQuark user_error_quark(void)
{
    return g_quark_from_static_string("rowscope-user");
}

gboolean user_fail(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(USER_ERROR, USER_ERROR_INVALID, format, arguments));
    va_end(arguments);
    return FALSE;
}

GQuark cluster_error_quark(void)
{
    return g_quark_from_static_string("rowscope-cluster");
}

gboolean cluster_fail(GError **error, ClusterError code, const char *format, ...)
{
    if (error && !*error) {
        va_list arguments;
        va_start(arguments, format);
        *error = g_error_new_valist(CLUSTER_ERROR, (int)code, format, arguments);
        va_end(arguments);
    }
    return FALSE;
}

gboolean error_is(const GError *error, ClusterError code)
{
    return g_error_matches(error, CLUSTER_ERROR, (int)code);
}

gboolean call_succeeded(GError **failure, GError **error)
{
    if (!*failure)
        return TRUE;
    g_propagate_error(error, g_steal_pointer(failure));
    return FALSE;
}

gboolean error_is_transient(const GError *error)
{
    return error_is(error, ERROR_UNREACHABLE) || error_is(error, ERROR_CLOSED) ||
           error_is(error, ERROR_TIMED_OUT) || error_is(error, ERROR_UNAVAILABLE);
}

gboolean error_is_refusal(const GError *error)
{
    return error_is(error, ERROR_REFUSED) || error_is(error, ERROR_FORBIDDEN);
}

gboolean error_is_cancel(const GError *error)
{
    return g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

void error_advise(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *advice = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *message = (*error)->message;
    (*error)->message = g_strconcat(message, "; ", advice, NULL);
}
