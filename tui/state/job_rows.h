/* A job's rows in a list. The list holds a window of them, which follows its cursor. */
#pragma once

#include "tui/state/run.h"
#include "tui/state/workspace.h"

typedef struct {
    List *list;
    Request *request;
    Context base;    /* what each run starts from */
    Run *whole;      /* goes on to the last row; NULL unless there is a bill, or it `runs_once` */
    Run *reader;     /* reads only as far as the cursor needs; NULL while `whole` gives the rows */
    guint64 first;   /* the number of the list's first row */
    gboolean to_end; /* the cursor is on its way to the last row */
    gboolean writes; /* to a table or a file */
    /* It writes, or it gives its verdict at the end. So it does not wait for the cursor, and is not
     * run again to reach the rows beyond the first window. */
    gboolean runs_once;
    gboolean follows; /* it has --follow. It `runs_once`, and the list holds its last rows. */
    gboolean keeps_cells, hides_key;
    gboolean on_open_table; /* and not on a table that its request named */
    gboolean guesses_types;
    GStrv types;         /* the values for --as that it adds to the request; may be NULL */
    guint types_version; /* of the workspace, when it made them */
} JobRows;

typedef struct {
    Bill *bill; /* if there is one, every row is read and added to it. The JobRows owns it. */
    gboolean keeps_cells;     /* as in RunOptions */
    gboolean hides_key;       /* as in RunOptions */
    gboolean takes_no_sample; /* it guesses types only if that needs no more reading */
} JobRowsOptions;

/* Starts the request on the workspace's table, with the workspace's column types. It takes the
 * request. The caller owns the result. */
JobRows *job_rows_new(const Workspace *workspace, Request *request, JobRowsOptions options);
void job_rows_free(JobRows *rows);

/* Collects the rows that have arrived, and asks for what the cursor will need. TRUE if anything
 * changed. */
gboolean job_rows_update(JobRows *rows);
gboolean job_rows_is_busy(const JobRows *rows);
/* FALSE if there is nothing left to cancel. */
gboolean job_rows_cancel(JobRows *rows);

/* Reads the rows again, and keeps the cursor, the filter and the order. It takes the bill.
 * FALSE, with nothing done, if the job writes. */
gboolean job_rows_reload(JobRows *rows, Bill *bill);

/* Reads the rows again if the workspace's column types have changed. There must be no bill. */
void job_rows_follow_types(JobRows *rows, const Workspace *workspace);
/* If the job started before the workspace had a sample, reads the rows again with guessed types.
 */
void job_rows_follow_sample(JobRows *rows, const Workspace *workspace);

/* The last value of one of the request's options, as it was typed, or NULL. */
const char *job_rows_option(const JobRows *rows, const char *name);

/* Like list_act, but it also reaches rows outside the window. */
gboolean job_rows_act(JobRows *rows, Action action);

const RunReport *job_rows_report(const JobRows *rows);
