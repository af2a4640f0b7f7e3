/* A job's rows in a list. The list holds a window of them, which follows its cursor. */
#pragma once

#include "tui/run.h"
#include "tui/workspace.h"

typedef struct {
    List *list;
    Request *request;
    Context base;    /* what each run starts from */
    Run *census;     /* reads every row once, into a ledger; NULL if none was given */
    Run *reader;     /* reads only as far as the cursor needs; NULL while `census` supplies it */
    guint64 first;   /* the number of the list's first row */
    gboolean to_end; /* the cursor is on its way to the last row */
} Feed;

/* Starts the request on the workspace's table. Takes the request, and the ledger, which may be
 * NULL. The caller owns the feed. */
Feed *feed_new(const Workspace *workspace, Request *request, Ledger *ledger);
void feed_free(Feed *feed);

/* Takes in what has arrived, and asks for what the cursor will need. TRUE if anything changed. */
gboolean feed_update(Feed *feed);
gboolean feed_is_busy(const Feed *feed);
void feed_cancel(Feed *feed);

/* Ends the job, after which only feed_reload and feed_free may be called. */
void feed_stop(Feed *feed);
/* Reads the rows again, keeping the cursor, the filter and the order. Takes the ledger. */
void feed_reload(Feed *feed, Ledger *ledger);

/* As list_act, reaching beyond the window. */
gboolean feed_act(Feed *feed, Action action);

const RunReport *feed_report(const Feed *feed);

/* "21 rows, complete, 2 ms", with the style for it. The caller frees the text. */
char *feed_status(const Feed *feed, Style *style);

/* The findings and the error, and the style for them. Empty if there are none. */
const char *feed_findings(const Feed *feed, Style *style);
