/* Decides how a job shows the cells of its rows: as which types, and in which columns. A job calls
 * the last three functions in their order here. */
#pragma once

#include "jobs/reading/column_types.h"

/* Whether a name in --columns is that of a whole family; and whether any in an array is. */
gboolean column_is_family(Bytes name);
gboolean columns_name_family(const GArray *named);

typedef struct {
    /* The job may set these two: */
    const GArray *named; /* of Bytes, borrowed: the columns and families that it reads, or NULL */
    gboolean wide;       /* one line for each row, with the sampled columns */

    CellReader *reader;
    CellColumns *cell_columns;
} ShownCells;

void shown_cells_clear(ShownCells *cells);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ShownCells, shown_cells_clear)

/* Refuses a bad --as, before anything is asked of the cluster. */
gboolean shown_cells_read_options(ShownCells *cells, const Request *request, GError **error);

/* In place of sink_begin. It sets the `types` and `cell_columns` of the heading. */
gboolean shown_cells_begin(ShownCells *cells, Context *context, Heading heading, Sink *sink,
                           GError **error);

/* After the last row: reports the cells that did not fit their type, or were not shown. */
void shown_cells_report(const ShownCells *cells, Sink *sink);
