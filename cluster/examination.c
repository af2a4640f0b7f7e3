#include "cluster/examination.h"

#include "base/error.h"

void examination_report(Examination *examination, FindingLevel level, const char *check,
                        const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!g_cancellable_is_cancelled(examination->cancellable))
        examination->report(examination, &(Finding){level, check, text});
}

gboolean examination_fail(Examination *examination, const char *check, const GError *failure)
{
    examination_report(examination, FINDING_FAIL, check, "%s", failure->message);
    return FALSE;
}

const char *examination_failed_check(const GError *failure)
{
    if (error_is(failure, ERROR_DENIED) || failure->domain == USER_ERROR)
        return "authentication";
    return error_is(failure, ERROR_UNKNOWN_METHOD) ? "service" : "transport";
}
