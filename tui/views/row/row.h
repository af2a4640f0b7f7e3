/* One row: the fields of its key, and its cells as typed values. */
#pragma once

#include "jobs/core/options/request.h"
#include "tui/state/view.h"

/* Whether this view can show the request: it is a plain `get`. */
gboolean row_view_takes(const Request *request);
/* Takes the request. */
View *row_view_new(App *app, Request *request, const char *title);
