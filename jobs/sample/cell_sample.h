/* The stored cells at places all over a table, with those that a read must skip: delete markers,
 * and the cells that are deleted or have expired. Only the lengths of values are read. Deleted rows
 * do not slow it, as they slow the other samples. */
#pragma once

#include "jobs/sample/sampler.h"

/* Neighbouring rows. A row may be in several parts, and a very wide one is cut short. */
typedef struct {
    Page *live;      /* the cells that a read returns; see cell_sample_length */
    guint stored;    /* all the cells */
    GArray *markers; /* of Cell: the delete markers, with only their columns */
    Bytes first_key, last_key;
} CellRun;

typedef struct {
    guint64 cells;     /* in all, about */
    guint cells_a_row; /* after which the rest of a row is left out */
} CellBudget;

/* Calls `take` in this thread with each CellRun, which it borrows, and `data`. TRUE if that was the
 * whole table. The sampler needs its regions, and says afterwards whether this failed. */
gboolean cell_sample_read(Sampler *sampler, CellBudget budget, GFunc take, gpointer data);

/* The length of the value of a cell of such a run. */
gint64 cell_sample_length(const Cell *cell);
