/* Finds the columns in which a row of the first table and a row of the other differ. */
#pragma once

#include "jobs/copying/table_rows.h"

enum {
    DIFFERENCE_MOST_COLUMNS = 10000
};

typedef struct {
    const Rekey *rekey; /* only the newest value counts in its added columns; may be NULL */
    gboolean values_only;
    /* Only cells of this time count. Nor does one that a later cell may have pushed out of the
     * other table. */
    Span period;
} CompareRules;

#define COMPARE_ALL_TIMES ((Span){G_MININT64, G_MAXINT64})

typedef struct {
    gboolean has_more;  /* it has a cell that the other row lacks, or has with another value */
    gboolean has_cells; /* that count */
    gint64 newest;      /* of their timestamps */
} ComparedRow;

typedef struct {
    ComparedRow source, target;
    guint64 column_count; /* that differ */
    Page *columns;        /* its cells name the first of those; NULL if there is none */
} Difference;

void difference_clear(Difference *difference);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Difference, difference_clear)

/* Goes through the rest of both rows, either of which may be missing. `added` has the cells that
 * the source's row gains. Clear `difference` after a failure too. */
gboolean compare_streams(const CompareRules *rules, RowStream *source, const Row *added,
                         RowStream *target, Difference *difference, GError **error);
/* The same for a row of the first table, and one of the table of `side`, which may be NULL. */
gboolean compare_rows(const CompareRules *rules, const TablePair *pair, const MovedRow *moved,
                      const Side *side, const Row *other, Difference *difference, GError **error);
