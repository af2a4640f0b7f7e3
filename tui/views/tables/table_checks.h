/* The cluster's tables and what `health` finds in them, read on a thread and kept up to date. */
#pragma once

#include "jobs/commands/health/findings.h"
#include "tui/state/workspace.h"

typedef struct {
    char *name;
    int regions; /* -1 if that is unknown */
    Size size;
} CheckedTable;

/* What the checks of one table's rows found. */
typedef struct {
    GPtrArray *findings; /* of HealthFinding */
    gint64 time;
} SampledTable;

typedef struct CheckTask CheckTask;

/* All zero at first. */
typedef struct {
    GArray *tables;        /* of CheckedTable, by name; NULL until they have been listed */
    GPtrArray *findings;   /* of HealthFinding, with no samples; NULL until the first check ends */
    GHashTable *sampled;   /* a table's name -> SampledTable; may be NULL */
    char *problem;         /* why the last check failed, or NULL */
    gint64 checked;        /* when `findings` were found */
    gint64 ended, took;    /* of the last check, in monotonic milliseconds */
    gboolean may_be_stale; /* set this, and the next check comes sooner */
    CheckTask *whole, *sample; /* each is NULL unless it is running */
} TableChecks;

void table_checks_clear(TableChecks *checks);

/* These need the workspace's source. */
/* Collects what has been found, and starts a check when one is due. TRUE if the tables or the
 * findings have been replaced. */
gboolean table_checks_update(TableChecks *checks, const Workspace *workspace);
/* Checks all the tables now. */
void table_checks_start(TableChecks *checks, const Workspace *workspace);
/* Checks a sample of one table's rows, in place of any sample that is being read. */
void table_checks_start_sample(TableChecks *checks, const Workspace *workspace, const char *table);

/* FALSE if no sample was being read. */
gboolean table_checks_cancel_sample(TableChecks *checks);
/* The table whose sample is being read, or NULL. */
const char *table_checks_sampling(const TableChecks *checks);
/* NULL if the table's rows have not been checked. */
const SampledTable *table_checks_sampled(const TableChecks *checks, const char *table);
