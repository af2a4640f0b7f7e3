/* A job's rows in a list. The list holds a window of them, which follows its cursor. */
#pragma once

#include "tui/state/run.h"
#include "tui/state/workspace.h"

typedef struct {
    List *list;
    Request *request;
    Context base;    /* what each run starts from */
    Run *totals;     /* reads every row once, into a bill; NULL if there is no bill */
    Run *reader;     /* reads only as far as the cursor needs; NULL while `totals` gives the rows */
    guint64 first;   /* the number of the list's first row */
    gboolean to_end; /* the cursor is on its way to the last row */
    gboolean keeps_cells, hides_key;
    gboolean on_open_table; /* and not on a table that its request named */
    gboolean guesses_types;
    GStrv types;         /* the values for --as that it adds to the request; may be NULL */
    guint types_version; /* of the workspace, when it made them */
} Feed;

typedef struct {
    Bill *bill; /* if there is one, every row is read and added to it. The feed owns it. */
    gboolean keeps_cells; /* as in RunOptions */
    gboolean hides_key;   /* as in RunOptions */
    gboolean hurries;     /* it guesses types only if that needs no more reading */
} FeedOptions;

/* Starts the request on the workspace's table, with the workspace's column types. The feed owns the
 * request. `options` may be NULL. The caller owns the feed. */
Feed *feed_new(const Workspace *workspace, Request *request, const FeedOptions *options);
void feed_free(Feed *feed);

/* Collects the rows that have arrived, and asks for what the cursor will need. TRUE if anything
 * changed. */
gboolean feed_update(Feed *feed);
gboolean feed_is_busy(const Feed *feed);
/* FALSE if there is nothing left to cancel. */
gboolean feed_cancel(Feed *feed);

/* Reads the rows again, and keeps the cursor, the filter and the order. The feed owns the bill. */
void feed_reload(Feed *feed, Bill *bill);

/* Reads the rows again if the workspace's column types have changed. The feed has no bill. */
void feed_follow_types(Feed *feed, const Workspace *workspace);
/* If the feed started before the workspace had a sample, reads the rows again with guessed types.
 */
void feed_follow_sample(Feed *feed, const Workspace *workspace);

/* The last value of one of the request's options, as it was typed, or NULL. */
const char *feed_option(const Feed *feed, const char *name);

/* Like list_act, but it also reaches rows outside the window. */
gboolean feed_act(Feed *feed, Action action);

const RunReport *feed_report(const Feed *feed);
