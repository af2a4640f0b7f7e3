/* The checks of a sample of a table's cells. */
#pragma once

#include "jobs/commands/health/findings.h"

typedef struct CellFacts CellFacts;

/* Reads for about so many seconds, and no longer than `cancellable` allows. The caller owns the
 * result. */
CellFacts *cell_facts_read(const Checking *checking, double seconds, GCancellable *cancellable);
void cell_facts_free(CellFacts *facts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CellFacts, cell_facts_free)

void check_delete_markers(const Checking *checking, const CellFacts *facts);
void check_odd_timestamps(const Checking *checking, const CellFacts *facts);
void check_large_cells(const Checking *checking, const CellFacts *facts);
void check_wide_rows(const Checking *checking, const CellFacts *facts);
/* Says what the sample could not read. */
void check_cell_sample(const Checking *checking, const CellFacts *facts);
