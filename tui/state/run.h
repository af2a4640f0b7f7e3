/* One run of a job on a thread of its own, whose rows become list items. */
#pragma once

#include "jobs/core/job.h"
#include "keys/calls/bill.h"
#include "tui/widgets/list/list.h"

typedef struct {
    guint64 skip;         /* how many rows to leave out at the start */
    guint64 wanted;       /* the job waits after this many rows, which include the skipped ones */
    gboolean never_waits; /* it goes on to its end, and only the first `wanted` rows are kept */
    Bill *bill;           /* every row is added to it; may be NULL. The run owns it. */
    const char *const *types; /* more values for --as, or NULL */
    gboolean keeps_cells;     /* the job is `get`, and each item has an ItemCell in place of text */
    gboolean hides_key;       /* on a narrow screen, the key is dropped and its fields stay */
} RunOptions;

/* What the job has said so far. */
typedef struct {
    gboolean finished;
    gboolean waiting; /* for more rows to be wanted */
    gboolean follows; /* it has given the rows that were there, and now gives each write */
    JobStatus status;
    GString *findings;     /* a line each, and the error last */
    GString *retry_reason; /* why it is trying again; empty if it is not */
    char progress[80];     /* how far it has got; may be empty */
    FindingLevel worst;
    guint64 first_fault; /* where the rows are findings: the first that is a warning or worse */
    gboolean failed;     /* it ended with an error */
    gboolean limited;    /* --limit cut it off */
    gboolean bare;       /* its lines are plain text */
    const char *noun;    /* of its heading */
    gboolean cancelling; /* it was cancelled, and has not ended yet */
    gboolean types_guessed;
    GTimeZone *zone; /* in which it shows times; the run owns it. NULL before the first row. */
    guint64 rows;
    gint64 microseconds;
    Bill *bill;
    gboolean has_time;
    Span last_time; /* of the latest row that had one */
} RunReport;

typedef struct Run Run;

/* Takes what `context` owns, and copies its request. The main loop is woken when the job ends or
 * waits. */
Run *run_start(Context *context, const RunOptions *options);

/* Cancels the job, and does not wait for it to end. */
void run_free(Run *run);
void run_cancel(Run *run);

/* Lets the job go on until this many rows have been made, counting the skipped ones. */
void run_want(Run *run, guint64 wanted);

/* Brings the report up to date and appends the new items, and the columns if the list has none.
 * TRUE if anything changed. The list may be NULL to drop them. */
gboolean run_collect(Run *run, List *list);
const RunReport *run_report(const Run *run);
