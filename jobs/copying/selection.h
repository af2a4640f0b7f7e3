/* Which rows and cells of the first table are meant: a query, bounds or all, and --written. */
#pragma once

#include "jobs/copying/pair.h"
#include "keys/query/query.h"

typedef struct {
    GArray *ranges; /* of SampleRange: in key order, and no two overlap */
    Query *query;   /* NULL if every row in the ranges is meant */
    Span period;    /* of the timestamps */
    gboolean has_period;
    gboolean is_whole_table;
    gboolean is_bounded; /* it needs no --full-scan */
    GTimeZone *zone;
    GStringChunk *arena;
} Selection;

/* Start `selection` as {0}. */
gboolean selection_read(Selection *selection, TablePair *pair, GError **error);
void selection_clear(Selection *selection);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Selection, selection_clear)

gboolean selection_has_cell(const Selection *selection, const Cell *cell);
/* Says how --written was read, if it was given. */
void selection_say_period(const Selection *selection, Sink *sink);

/* Adds the plan's scans to an array of SampleRange, which stays as in a Selection. The bounds are
 * copied to `arena`. */
void ranges_add_plan(GArray *ranges, const Plan *plan, GStringChunk *arena);
/* One that is the whole table. The caller owns the array. */
GArray *ranges_new_whole(void);
