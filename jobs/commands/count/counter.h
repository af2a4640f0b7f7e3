/* Adds up rows, cells and bytes for `count`, and prints them. */
#pragma once

#include "cluster/rows/row_groups.h"
#include "jobs/core/context.h"

typedef enum {
    BY_NOTHING,
    BY_REGION,
    BY_ROW,
    BY_FIELD
} GroupBy;

typedef struct {
    RowGroup group; /* its size is in bytes */
    guint64 rows, cells;
    guint64 last_row; /* that was added to it */
} Counts;

typedef struct {
    const Context *context; /* with its regions for BY_REGION, and its scheme for BY_FIELD */
    Sink *sink;
    GroupBy by;
    int field;
    const char *tag;      /* if not NULL, the one tag of that field to group by */
    gboolean has_lengths; /* the rows are read with Scan.lengths_only */

    RowGroups *groups;
    Counts totals;
    GString *last_key;
    GString *text;
} Counter;

extern const JobColumn COUNT_COLUMNS[];

/* The caller then sets `field` and `has_lengths`. */
Counter counter_new(const Context *context, GroupBy by, Sink *sink);
void counter_clear(Counter *counter);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Counter, counter_clear)

/* Adds a row or a part of one. A row's parts must come together. `record` has its fields, and may
 * be NULL. */
gboolean counter_add(Counter *counter, const Row *row, const Record *record, GError **error);

/* Gives the answer to the sink. */
gboolean counter_report(Counter *counter, GError **error);
