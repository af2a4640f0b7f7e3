/* A part of the key that holds the time, over a range of times: its least and greatest bytes, and
 * the conditions under which plan takes them as the bounds of a scan. */
#pragma once

#include "keys/code/program.h"

typedef struct {
    const char *low, *high; /* variables that hold bytes */
    const char *is_single;  /* the condition that the part has one value, which is `low` */
    const char *is_ordered; /* otherwise, that all its values lie between the two; NULL if always */
    gboolean has_order;     /* without it, they never do */
    const char *width;      /* of a formatted time: how much of it the bounds need; else NULL */
} TimeRange;

/* FALSE if the segment is too unusual. Otherwise `allowed` is cut to the times on which its
 * arithmetic does not overflow. */
gboolean time_range_can_write(const Scheme *scheme, const Expr *segment, Span *allowed);

/* Declares the variables for the times from `first` to `last`. Their names end in `suffix`. */
TimeRange time_range_write(Program *program, const Expr *segment, const char *first,
                           const char *last, const char *suffix);
