/* A feed on the screen: its status as a title, its rows, and its findings below them. */
#pragma once

#include "tui/state/job_rows.h"
#include "tui/state/view.h"

void feed_pane_draw(Feed *feed, Rect area, gboolean focused);

/* Asks which qualifiers to read. The view gives the answer to feed_pane_set_prefix, which reads the
 * rows again. */
void feed_pane_ask_prefix(const Feed *feed, App *app);
void feed_pane_set_prefix(Feed *feed, App *app, const char *line);
