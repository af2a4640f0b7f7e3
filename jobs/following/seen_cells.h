/* The recent cells that have been shown, so that a round which reads them again can leave them out.
 * It keeps a hash of each, and forgets the oldest seconds when it is full. */
#pragma once

#include "keys/row.h"

typedef struct SeenCells SeenCells;

typedef enum {
    CELL_IS_NEW,
    CELL_WAS_SEEN,  /* or it is older than all that are remembered */
    CELL_WAS_THERE, /* it came with the first rows, and stands for its older versions too */
} CellNews;

/* Without `by_value`, cells that differ only in their values are the same. The caller owns it. */
SeenCells *seen_cells_new(guint capacity, gboolean by_value);
void seen_cells_free(SeenCells *seen);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SeenCells, seen_cells_free)

/* Says what was known of the cell, and remembers it. `is_first` is for the first rows. */
CellNews seen_cells_add(SeenCells *seen, Bytes key, const Cell *cell, gboolean is_first);

void seen_cells_forget_before(SeenCells *seen, gint64 timestamp);
/* Of a cell with an older timestamp than this, nothing is known. */
gint64 seen_cells_oldest(const SeenCells *seen);
/* The same, counting only what was forgotten for lack of room; 0 if it was never full. */
gint64 seen_cells_dropped_before(const SeenCells *seen);
