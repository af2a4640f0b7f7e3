#include "net/rpc/wire/exception.h"

#include <string.h>

#include "base/error.h"
#include "base/escape.h"
#include "net/shared/stack_trace.h"

static const struct {
    const char *name;
    ClusterError code;
} KNOWN[] = {
    {"CallDroppedException", ERROR_UNAVAILABLE},
    {"CallQueueTooBigException", ERROR_UNAVAILABLE},
    {"LeaseException", ERROR_UNAVAILABLE},
    {"MasterNotRunningException", ERROR_UNAVAILABLE},
    {"MasterStoppedException", ERROR_UNAVAILABLE},
    {"MultiActionResultTooLarge", ERROR_THROTTLED},
    {"NotServingRegionException", ERROR_UNAVAILABLE},
    {"OutOfOrderScannerNextException", ERROR_UNAVAILABLE},
    {"PleaseHoldException", ERROR_UNAVAILABLE},
    {"RegionMovedException", ERROR_UNAVAILABLE},
    {"RegionOpeningException", ERROR_UNAVAILABLE},
    {"RegionServerAbortedException", ERROR_UNAVAILABLE},
    {"RegionServerStoppedException", ERROR_UNAVAILABLE},
    {"RegionTooBusyException", ERROR_UNAVAILABLE},
    {"RpcThrottlingException", ERROR_THROTTLED},
    {"ScannerResetException", ERROR_UNAVAILABLE},
    {"ServerNotRunningYetException", ERROR_UNAVAILABLE},
    {"ThrottlingException", ERROR_THROTTLED},
    {"UnknownScannerException", ERROR_UNAVAILABLE},
    {"UnknownServiceException", ERROR_UNKNOWN_METHOD},
    {"UnsupportedOperationException", ERROR_UNKNOWN_METHOD},
    {"AccessDeniedException", ERROR_FORBIDDEN},
    {"NoSuchColumnFamilyException", ERROR_NO_FAMILY},
    {"TableExistsException", ERROR_REFUSED},
};

static ClusterError code_of(const char *name, gboolean is_final)
{
    for (gsize i = 0; i < G_N_ELEMENTS(KNOWN); i++)
        if (g_str_equal(name, KNOWN[i].name))
            return KNOWN[i].code;
    return is_final ? ERROR_REFUSED : ERROR_INTERNAL;
}

static char *innermost_cause(const char *trace)
{
    const char *cause = g_strrstr(trace, "Caused by: ");
    return stack_trace_summarise(cause ? cause + strlen("Caused by: ") : trace);
}

gboolean exception_fail(const Exception *exception, const Endpoint *server, GError **error)
{
    g_autofree char *class_name = escape(bytes_head(exception->class_name, 200), ESCAPE_KEY);
    g_autofree char *trace = escape(bytes_head(exception->trace, STACK_TRACE_MAX), ESCAPE_MESSAGE);
    const char *name = strrchr(class_name, '.') ? strrchr(class_name, '.') + 1 : class_name;
    g_autofree char *summary = stack_trace_summarise(*trace ? trace : class_name);
    g_autofree char *cause = innermost_cause(trace);
    const char *reason = server->verbose && *trace ? trace : summary;
    ClusterError code = code_of(name, exception->is_final);
    /* HBase 1 wraps this one in another. */
    if (strstr(summary, "unable to read call parameter") &&
        strstr(summary, "UnsupportedOperationException"))
        code = ERROR_UNKNOWN_METHOD;

    /* A server can also fail while it reads a good filter, as when it has no memory left. */
    if (strstr(trace, "ProtobufUtil.toFilter")) {
        reason = server->verbose ? trace : cause;
        if (!g_regex_match_simple("^\\w*Error\\b", cause, 0, 0))
            return user_fail(error, "HBase could not parse --filter: %s", reason);
    }
    if (code == ERROR_FORBIDDEN && strstr(trace, "Authentication is required"))
        return cluster_fail(error, ERROR_DENIED, "%s asks for Kerberos; try without --transport",
                            server->label);
    if (code == ERROR_FORBIDDEN)
        return cluster_fail(
            error, code,
            "HBase denied access: %s; an administrator can allow it with `grant` in hbase shell",
            reason);
    if (code == ERROR_UNAVAILABLE || code == ERROR_THROTTLED)
        return cluster_fail(error, code, "HBase cannot serve the request now: %s", reason);
    if (code == ERROR_REFUSED || code == ERROR_NO_FAMILY)
        return cluster_fail(error, code, "HBase refused the request: %s", reason);
    return cluster_fail(error, code, "the request failed on %s: %s", server->label, reason);
}

/* The message ends like "- wait 1mins, 2.50sec" or "- wait 2sec, 500ms". */
double exception_named_wait(const GError *failure)
{
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"hrs", 3600}, {"mins", 60}, {"sec", 1}, {"ms", 0.001}};
    const char *wait = strstr(failure->message, " - wait ");
    const char *at = wait ? wait + strlen(" - wait ") : "";
    double seconds = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(units); i++) {
        char *unit = NULL;
        double number = g_ascii_strtod(at, &unit);
        if (number >= 0 && g_str_has_prefix(unit, units[i].name)) {
            seconds += number * units[i].seconds;
            at = unit + strcspn(unit, " ");
        }
    }
    return seconds;
}
