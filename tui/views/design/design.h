/* A scheme to edit, with its rows for each region and its faults. */
#pragma once

#include "tui/state/view.h"
#include "tui/views/design/review_task.h"

View *design_view_new(App *app);

/* The review of the scheme as it now stands, or NULL while that is being made. */
const ReviewTask *design_review_task(View *view);
