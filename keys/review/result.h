/* What a review found. Each check adds to it. */
#pragma once

#include <glib.h>

#include "base/finding.h"
#include "base/format.h"

typedef struct {
    GArray *findings; /* of Finding, the worst first */
    FindingLevel worst;
    guint used;           /* regions that got a row */
    double fullest;       /* the rows of the fullest region, divided by the mean */
    double heavy_fullest; /* the same with one very busy subject; NAN if it does not apply */
    guint scans[3];       /* for one subject's day, month and year; 0 where a full scan is needed */
} Review;

/* A review with no findings yet. The caller owns it. */
Review *review_new_empty(void);
void review_free(Review *review);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Review, review_free)

/* Whether it has a finding of this check, at any level. */
gboolean review_has(const Review *review, const char *check);

/* "1 scan", "12 scans", or "a full scan" for 0. */
Formatted review_scans_in_words(guint scans);

/* `check` is borrowed. */
void review_add_finding(Review *review, FindingLevel level, const char *check, const char *format,
                        ...) G_GNUC_PRINTF(4, 5);
