/* A scheme to edit, with its rows for each region and its faults. */
#pragma once

#include "base/task.h"
#include "keys/review/population.h"
#include "keys/review/review.h"
#include "tui/state/view.h"

/* The review of a scheme's text, made on a thread. */
typedef struct {
    Scheme *scheme;   /* NULL if the text is wrong */
    Scheme *baseline; /* may be NULL */
    GStringChunk *arena;
    GArray *splits;
    KeyDistribution *distribution;
    Review *review; /* NULL after an error */
    GError *error;
    Task *task;
} ReviewTask;

View *design_view_new(App *app);

/* The review of the scheme as it now stands, or NULL while that is being made. */
const ReviewTask *design_review_task(View *view);
