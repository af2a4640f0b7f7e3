/* A job's rows on the screen, with its status as a title and its findings below them. */
#pragma once

#include "tui/state/job_rows.h"
#include "tui/state/view.h"

void rows_pane_draw(JobRows *rows, Rect area, gboolean focused);

/* Asks which qualifiers to read. The view gives the answer to rows_pane_set_prefix, which reads the
 * rows again. */
void rows_pane_ask_prefix(const JobRows *rows, App *app);
void rows_pane_set_prefix(JobRows *rows, App *app, const char *line);
