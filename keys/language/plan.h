/* The scans that a query needs. docs/schemes.md explains how they are derived. */
#pragma once

#include "keys/language/evaluate.h"

typedef struct {
    Bytes start;  /* included; empty at the table's start */
    Bytes stop;   /* excluded; empty at its end */
    Bytes common; /* the whole segments that every key in the scan begins with */
    Bytes prefix; /* the salt and its separator; empty without a salt */
    Value salt;   /* not exact without one */
    Span time;    /* the part of the query's period that it serves */
    /* Compared from this byte on, the keys of all the plan's scans are in time order. */
    gsize order_offset;
} PlanScan;

typedef enum {
    PLAN_BOUNDED,
    PLAN_WHOLE_BUCKETS, /* nothing but the salt narrows the scans */
    PLAN_WHOLE_TABLE,
} PlanReach;

typedef enum {
    PLAN_KEY_ORDER,
    PLAN_OLDEST_FIRST,
    PLAN_NEWEST_FIRST
} PlanOrder;

typedef struct {
    GArray *scans;  /* of PlanScan: in key order, and no two overlap */
    GArray *pieces; /* of PlanScan: in time order, before those with one prefix were merged */
    PlanReach reach;
    guint bounded_segments; /* how many, from the key's start, the bounds of every scan test */
    PlanOrder order;        /* of the rows, once the scans are merged at their order_offset */
    GStringChunk *arena;
} Plan;

/* Every row that matches `query` lies in one of the scans; other rows may too. Fails if the
 * scheme cannot be computed for these values. The caller owns the plan. */
Plan *plan_new(const Scheme *scheme, const Record *query, GError **error);
/* The scan of one row. */
Plan *plan_for_key(const Scheme *scheme, Bytes key);
/* One scan for each value that the salt can take; NULL if there is no salt, or too many. */
Plan *plan_buckets(const Scheme *scheme);
/* Narrows each scan to these bounds, which it borrows. A scan outside them stays, with no keys. */
void plan_keep_within(Plan *plan, Bytes start, Bytes stop);
void plan_free(Plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)

/* Steps of planning, for the code that keys/code/ writes. */

/* Whether the scheme proves that the key from this segment on sorts before '|'. Its end does. */
gboolean plan_bar_follows(const Scheme *scheme, guint segment);
/* Whether one of these fields comes after the segment. Only then does it help to make a scan for
 * each of the segment's values. */
gboolean plan_goes_past(const Scheme *scheme, guint32 fields, guint segment);
/* The undetermined number in `expr` that has the fewest values; of equals, the innermost. NULL if
 * each has too many to try. */
const Expr *plan_narrowest(const Evaluator *evaluator, const Expr *expr, Value *values);
