/* The designs that are worth weighing for a goal, each written as a scheme. */
#pragma once

#include "keys/design/design.h"
#include "keys/design/scheme_text.h"

typedef struct {
    const DesignGoal *goal;
    KeyParts parts;
    SchemeText text;
    guint made;
} Candidates;

/* It borrows the goal. The caller clears the result. */
Candidates candidates_new(const DesignGoal *goal);
void candidates_clear(Candidates *candidates);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Candidates, candidates_clear)

/* Adds them to an array of Design, with their costs and with no trial. The present key is one. */
void candidates_list(Candidates *candidates, GPtrArray *designs);
/* The same design with the time running the other way, which the caller owns; or NULL. */
Design *candidates_reverse_time(Candidates *candidates, const Design *design);
