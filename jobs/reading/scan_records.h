/* The records in the rows of a scan that has no query. Each row is read by the table's scheme that
 * explains its key, and gives at least one record. */
#pragma once

#include "keys/language/row_records.h"

typedef struct ScanRecords ScanRecords;

/* It borrows `schemes`, which is the first of them. `lacks_cells` says that the scan leaves some
 * cells out, so that a missing one does not mean its default. The caller owns the result. */
ScanRecords *scan_records_new(const Scheme *schemes, RowRecordsOptions options,
                              gboolean lacks_cells);
void scan_records_free(ScanRecords *records);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScanRecords, scan_records_free)

/* For a record whose row lacks some cells: a field whose cell is not there becomes unknown, even if
 * its column has a default. */
void record_keep_to_cells(Record *record, const Scheme *scheme, const Row *row);

/* Whether the rows may be given in parts. */
gboolean scan_records_take_parts(const ScanRecords *records);

/* The first record of a row, which it borrows, and then each further one until NULL. A field that
 * cannot be read is unknown. A record is valid until the next call. */
const RowRecord *scan_records_first(ScanRecords *records, const Row *row);
const RowRecord *scan_records_next(ScanRecords *records);
