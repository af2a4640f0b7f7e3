#include "net/error.h"

GQuark net_error_quark(void)
{
    return g_quark_from_static_string("rowscope-net");
}

gboolean net_fail(GError **error, NetError code, const char *format, ...)
{
    if (error && !*error) {
        va_list arguments;
        va_start(arguments, format);
        *error = g_error_new_valist(NET_ERROR, (int)code, format, arguments);
        va_end(arguments);
    }
    return FALSE;
}

gboolean net_error_is(const GError *error, NetError code)
{
    return g_error_matches(error, NET_ERROR, (int)code);
}

gboolean net_succeeded(GError **failure, GError **error)
{
    if (!*failure)
        return TRUE;
    g_propagate_error(error, g_steal_pointer(failure));
    return FALSE;
}

gboolean net_error_may_pass(const GError *error)
{
    return net_error_is(error, NET_ERROR_UNREACHABLE) || net_error_is(error, NET_ERROR_CLOSED) ||
           net_error_is(error, NET_ERROR_TIMED_OUT) || net_error_is(error, NET_ERROR_UNAVAILABLE);
}

gboolean net_error_is_refusal(const GError *error)
{
    return net_error_is(error, NET_ERROR_REFUSED) || net_error_is(error, NET_ERROR_FORBIDDEN);
}

gboolean net_error_is_cancel(const GError *error)
{
    return g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

void net_advise(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *advice = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *message = (*error)->message;
    (*error)->message = g_strconcat(message, "; ", advice, NULL);
}
