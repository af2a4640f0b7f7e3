/* Tells which rows may differ between two tables that have them in different orders. Rows fall into
 * groups by their key in the other table. A hash of each cell is added to its group's sum for the
 * one table, and taken from it for the other, so a group whose rows agree ends at 0. */
#pragma once

#include "jobs/copying/compare.h"
#include "jobs/copying/progress.h"

typedef struct {
    guint64 *groups;
    guint64 source_rows;
    gboolean all_agree;
} Sums;

/* Reads both tables once. Start `sums` as {0}. */
gboolean sums_read(Sums *sums, const TablePair *pair, const CompareRules *rules, Progress *progress,
                   GError **error);
void sums_clear(Sums *sums);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sums, sums_clear)

/* For a key of the other table. TRUE if the sums were not read. */
gboolean sums_may_differ(const Sums *sums, Bytes key);
