/* The rows of any job. Enter follows a line to the table, the region or the row that it names. */
#pragma once

#include "tui/feed.h"
#include "tui/views/view.h"

/* Takes the request. */
View *results_new(App *app, Request *request, const char *title);

/* These open a view over the present one. Keys are escaped. `from`, which may be NULL, is a
 * request whose own table or scheme should carry over. */
void results_open_range(App *app, const Request *from, const char *start, const char *stop,
                        const char *title);
void results_open_row(App *app, const Request *from, const char *key);

/* A `from` for this table, which says nothing if it is the open one. The caller owns it. */
Request *results_place(const App *app, const char *table);

/* A feed's status as a title, its rows, and its findings below them. */
void results_draw_feed(Feed *feed, Rect area, gboolean focused);
