/* Runs the checks of `health` on a cluster's tables. It only reads. */
#pragma once

#include "jobs/commands/health/findings.h"

#define HEALTH_SAMPLE_SECONDS 1.5

typedef struct {
    const char *table;     /* NULL for all */
    double sample_seconds; /* the most that each table's sample may take; 0 for no samples */
} HealthRequest;

typedef struct {
    Inventory *inventory;
    GPtrArray *findings; /* of HealthFinding, the worst first */
} HealthReport;

/* The context needs its source. `sink` gets only the progress. The caller owns the report. */
HealthReport *health_report_new(const Context *context, const HealthRequest *request, Sink *sink,
                                GError **error);
void health_report_free(HealthReport *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HealthReport, health_report_free)

/* Whether it has no findings but those on what was not checked. */
gboolean health_report_is_sound(const HealthReport *report);
