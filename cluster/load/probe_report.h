/* What one probe of a region found. Immutable once it is shared. */
#pragma once

#include "cluster/load/measurement.h"
#include "keys/detect/hot_keys.h"

#define CAUSE_INCONCLUSIVE "inconclusive"
#define CAUSE_FILTERED "filtered-scan"
#define CAUSE_MARKERS "delete-markers"
#define CAUSE_SLOW "slow-reads"

typedef enum {
    REPORT_TABLE,
    REPORT_REGION,   /* its encoded name, or "" */
    REPORT_EVIDENCE, /* what was looked at */
    REPORT_CAUSE,    /* the name of the result, for scripts, such as hot-key */
    REPORT_MEANING,
    REPORT_NEXT,
    REPORT_SHELL, /* a command that would help, or "" */
    REPORT_LIMITS,
    REPORT_TEXT_COUNT
} ReportText;

typedef struct {
    gint64 time;  /* since the epoch */
    guint number; /* of the region, at that time */
    Measure measure;
    HotKeys ranking;
    gboolean is_partial; /* the source could not give all the writes that it keeps */
    const char *texts[REPORT_TEXT_COUNT]; /* escaped */
    const char *client; /* the address that sent most of the calls, escaped; NULL if unknown */
    GStringChunk *arena;
} ProbeReport;

/* With every text empty. The caller owns a reference. */
ProbeReport *probe_report_new(void);
ProbeReport *probe_report_ref(ProbeReport *report);
void probe_report_unref(ProbeReport *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProbeReport, probe_report_unref)

void probe_report_set(ProbeReport *report, ReportText which, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* An array that owns references, with those of `from` if it is not NULL. The caller owns it. */
GPtrArray *probe_reports_new(const GPtrArray *from);
