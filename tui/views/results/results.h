/* The rows of any job. Enter opens the table, the region or the row that a line names. */
#pragma once

#include "tui/state/job_rows.h"
#include "tui/state/view.h"

/* Takes the request. */
View *results_new(App *app, Request *request, const char *title);

/* These open a view over the current one. `from`, which may be NULL, is a request whose cluster,
 * table and scheme are used in place of the workspace's. */
void results_open_range(App *app, const Request *from, Bytes start, Bytes stop, const char *title);
void results_open_row(App *app, const Request *from, Bytes row);
/* What is behind a finding of `health`: the row, or with an empty key the region, or with a region
 * of -1 too, the table. That last closes the open views. */
void results_open_finding(App *app, const Request *from, const char *table, Bytes key,
                          gint64 region);

/* A `from` for this table, with no options if it is the open table. The caller owns it. */
Request *results_place(const App *app, const char *table);
