/* The cells in rowscope's own export that the scheme does not make from the fields. They are stored
 * too, or the file is refused. */
#pragma once

#include "jobs/core/context.h"
#include "jobs/input/records.h"

typedef struct {
    const Context *context;
    TableInfo *table;
    GHashTable *has_family; /* escaped name -> NULL if the table lacks it */
} OtherCells;

/* For the context's table. The caller clears it, after a failure too. */
gboolean other_cells_init(OtherCells *others, const Context *context, GError **error);
void other_cells_clear(OtherCells *others);

/* Fails if the lines that come next hold cells that cannot be stored as they were, or give no cell.
 */
gboolean other_cells_check(const Records *records, GError **error);

/* Adds those of the current record to the row that was made from it. `cells` is the array that
 * holds the row's cells. Fails if one is in a family that the table lacks. */
gboolean other_cells_add(OtherCells *others, const Records *records, GArray *cells, Row *row,
                         GError **error);
