#include "cluster/load/probe_report.h"

ProbeReport *probe_report_new(void)
{
    ProbeReport *report = g_atomic_rc_box_new0(ProbeReport);
    report->arena = g_string_chunk_new(1024);
    for (ReportText which = 0; which < REPORT_TEXT_COUNT; which++)
        report->texts[which] = "";
    return report;
}

ProbeReport *probe_report_ref(ProbeReport *report)
{
    return g_atomic_rc_box_acquire(report);
}

static void clear(gpointer report)
{
    g_string_chunk_free(((ProbeReport *)report)->arena);
}

void probe_report_unref(ProbeReport *report)
{
    g_atomic_rc_box_release_full(report, clear);
}

void probe_report_set(ProbeReport *report, ReportText which, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    report->texts[which] = g_string_chunk_insert(report->arena, text);
}

GPtrArray *probe_reports_new(const GPtrArray *from)
{
    GPtrArray *reports = g_ptr_array_new_with_free_func((GDestroyNotify)probe_report_unref);
    for (guint i = 0; from && i < from->len; i++)
        g_ptr_array_add(reports, probe_report_ref(from->pdata[i]));
    return reports;
}
