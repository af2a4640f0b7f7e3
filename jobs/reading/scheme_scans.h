/* The records of a query under each of a table's schemes, merged into one stream with no row twice.
 * Most tables have one scheme, and this is then that scheme's scans. The servers drop what they
 * can. */
#pragma once

#include "jobs/core/context.h"
#include "jobs/known_writers/phoenix/live_rows.h"
#include "jobs/reading/chosen_cells.h"
#include "keys/language/row_records.h"
#include "keys/query/query.h"

typedef struct {
    gboolean any_order; /* several regions may then be read at once */
    gboolean keys_only;
    /* Each cell comes once. With `keys_only`, all cells come, as with Scan.lengths_only, and a
     * large row comes in parts. */
    gboolean for_sizes;
    PointsReport *report;
    UntestedRows *untested;
    const ChosenCells *cells; /* may be NULL */
} SchemeScansOptions;

typedef struct SchemeScans SchemeScans;

/* `plans` has a Plan for each scheme of the context, in order. It borrows its arguments. The caller
 * owns the result. */
SchemeScans *scheme_scans_new(const Context *context, const Query *query, const GPtrArray *plans,
                              SchemeScansOptions options, const Reader *reader);
void scheme_scans_free(SchemeScans *scans);

/* What was left out so far, because Phoenix hides it. */
const LiveRows *scheme_scans_live_rows(const SchemeScans *scans);

/* After the last record: makes the records of one more row the next ones. It borrows the row. */
gboolean scheme_scans_add_row(SchemeScans *scans, const Row *row, GError **error);

/* The next record, valid until the next call. NULL at the end, and after a failure, which sets
 * `error`. */
const RowRecord *scheme_scans_next(SchemeScans *scans, GError **error);
