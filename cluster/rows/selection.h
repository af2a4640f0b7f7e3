/* Chooses a scan's cells here, where the server would choose them wrongly or cannot do it.
 *
 * HBase leaves out the columns that were not asked for before it runs the filter. A filter that
 * tests such a column then finds it missing, and lets the row pass. So the scan that is sent asks
 * for all that the filter must see, and the other cells are removed from each page. With
 * Scan.written, the filter sees each row as it was at the end of that time. */
#pragma once

#include "cluster/rows/source.h"

/* Whether `source` must be sent a wider scan than this one. */
gboolean selection_is_needed(const Scan *scan, const Source *source);

/* What the wider scan points to. */
typedef struct {
    GArray *columns;
    Span written;
} Selection;

Selection selection_new(void);
void selection_clear(Selection *selection);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Selection, selection_clear)

/* The scan to send. It borrows from `selection`, which must be new. */
Scan selection_widen(Selection *selection, const Scan *scan, const Source *source);

/* Removes the cells that `scan` does not select, and the rows that have none left. The page must
 * hold whole rows. */
void selection_apply(const Scan *scan, Page *page);
