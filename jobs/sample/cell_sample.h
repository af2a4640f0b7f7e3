/* The stored cells at places all over a table. Deleted rows do not slow it, as they slow the other
 * samples. */
#pragma once

#include "jobs/sample/cell_run.h"

typedef struct {
    guint64 cells;     /* in all, about */
    guint cells_a_row; /* after which the rest of a row is left out */
} CellBudget;

/* Calls `take` in this thread with each CellRun that has a cell, which it borrows, and `data`. TRUE
 * if that was the whole table. The sampler needs its regions, and says afterwards whether this
 * failed. */
gboolean cell_sample_read(Sampler *sampler, CellBudget budget, GFunc take, gpointer data);
