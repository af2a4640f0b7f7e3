/* What is sound and what is wrong in a key design, worked out from the scheme and a census. */
#pragma once

#include "keys/review/census.h"

typedef enum {
    REMARK_OK,
    REMARK_NOTE,
    REMARK_WARN,
    REMARK_FAIL
} RemarkLevel;

typedef struct {
    RemarkLevel level;
    const char *check;
    char *text; /* says what to change, if anything */
} Remark;

typedef struct {
    GArray *remarks; /* the worst first */
    RemarkLevel worst;
    guint used;           /* regions that got a row */
    double fullest;       /* over the mean */
    double heavy_fullest; /* the same with a heavy caller */
    guint scans[3];       /* for one phone's day, month and year; 0 where a full scan is needed */
} Review;

/* The heavy caller makes `heavy_share` of the calls in `period`. The caller owns the review. */
Review *review_new(const Census *census, Span period, double heavy_share);
void review_free(Review *review);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Review, review_free)

void review_remark(Review *review, RemarkLevel level, const char *check, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* spread.c and reading.c: the two halves of review_new. */
void review_spread(Review *review, const Census *census, Span period, double heavy_share);
void review_reading(Review *review, const Scheme *scheme, Span period);

#define REVIEW_PHONE "13112341234"
