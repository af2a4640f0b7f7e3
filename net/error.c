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
