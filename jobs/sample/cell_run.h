/* Neighbouring cells as they are stored, with those that a read must skip: delete markers, and the
 * cells that are deleted or have expired. Only the lengths of values are read. */
#pragma once

#include "jobs/sample/sampler.h"

/* A row may be in several parts, and a very wide one is cut short. */
typedef struct {
    Page *stored;     /* all the cells; it may have none */
    Page *live;       /* those that a read returns */
    GArray *markers;  /* of Cell: the delete markers */
    gboolean is_last; /* the range has no later cell */
} CellRun;

/* About `cells` from the start of a range, and fewer if they are large. Of one row it reads about
 * `cells_a_row` at most. NULL after a failure, which the sampler keeps. Any thread may call it, and
 * the caller owns the run. */
CellRun *cell_run_read(Sampler *sampler, SampleRange range, guint cells, guint cells_a_row);
void cell_run_free(CellRun *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CellRun, cell_run_free)

/* These need a run that has a cell. */
Bytes cell_run_first_key(const CellRun *run);
Bytes cell_run_last_key(const CellRun *run);

/* Of one run, or added up over several. */
typedef struct {
    gint64 stored, live; /* cells */
    gint64 markers;
} CellCounts;

CellCounts cell_run_count(const CellRun *run);
void cell_counts_add(CellCounts *sum, CellCounts more);
/* Whether there are markers, and at least half of the cells are dead. */
gboolean cell_counts_are_mostly_deleted(CellCounts counts);
/* And whether there are MANY_MARKERS, so that reads are slow. */
gboolean cell_counts_slow_reads(CellCounts counts);

/* The length of the value of a cell of a run. */
gint64 cell_run_length(const Cell *cell);
