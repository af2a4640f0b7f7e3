/* Reads one scan a page at a time. It remembers the last key, and in a wide row the last column,
 * so a failed page can simply be asked for again. */
#pragma once

#include "cluster/rows/page_size.h"

typedef enum {
    PAGER_BETWEEN_ROWS,
    PAGER_IN_COLUMN,     /* the current row may have older versions of its last column, */
    PAGER_IN_FAMILY,     /* or more columns in its last family, */
    PAGER_LATER_FAMILIES /* or in those after it */
} PagerStep;

typedef struct {
    Scan rest; /* the rows that have not been begun */
    guint64 rows_left;
    PagerStep step;
    GString *last_key;
    GString *last_column;
    gint64 last_timestamp;
    guint versions_read; /* of that column */
    PageSize size;
    GStringChunk *arena;
} Pager;

/* With `scan->batch`, a wide row comes in parts. `limit` is in whole rows; 0 is none. */
Pager pager_new(const Scan *scan, guint64 limit);
void pager_clear(Pager *pager);
/* Between rows: goes on with other bounds, which it borrows. What it has learned of sizes stays. */
void pager_aim(Pager *pager, Bytes start, Bytes stop);

/* Up to `rows` rows or parts, and fewer if they are large or slow to find. A page may be empty and
 * still have `more`. The caller owns it. */
Page *pager_next(Pager *pager, Source *source, guint rows, GCancellable *cancellable,
                 GError **error);
