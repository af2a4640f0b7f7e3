/* The list of lessons, and the current lesson. */
#pragma once

#include "jobs/core/options/request.h"
#include "tui/state/view.h"

View *learn_view_new(App *app);

/* Whether this is a `learn` command that the view takes, and not the job. */
gboolean learn_takes(const Request *request);
/* Shows the view as that command asks. With `at_start`, it is the program's own command, and the
 * program ends if the first page cannot be made. */
gboolean learn_open(App *app, const Request *request, gboolean at_start, GError **error);

/* Goes from the lesson to its live view, or back from anywhere. */
void learn_toggle(App *app);
