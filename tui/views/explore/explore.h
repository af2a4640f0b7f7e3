/* The opening view: a typed query, how its key is built, its regions, its rows and its bill. */
#pragma once

#include "jobs/core/options/request.h"
#include "tui/state/view.h"

View *explore_new(App *app);

/* Follows the prompt. `entered` runs a query that would otherwise wait. */
void explore_set_line(View *view, const char *line, gboolean entered);
const char *explore_line(const View *view);
/* Whether the line is a whole row key. explore_open_key then opens its row. */
gboolean explore_has_key(const View *view);
void explore_open_key(View *view);
gboolean explore_has_period(const View *view);

/* Gives a request the current query for its arguments. */
void explore_add_query(const View *view, Request *request);
