/* The records in a row. Most rows are one record. Where a column's name holds a field that the key
 * does not, such as a time offset, the row is wide: the cells of each such value are a record. */
#pragma once

#include "keys/language/point_records.h"

typedef struct {
    const Scheme *scheme;
    Row row; /* of a wide row, only the cells of this record and those that all its records share */
    gboolean same_row;  /* an earlier record came from this row */
    RowVerdict verdict; /* ROW_MATCHES or ROW_UNREADABLE */
    Decoded decoded;
} RowRecord;

typedef struct {
    gboolean newest_first;   /* where records have to be sorted by time */
    gboolean without_values; /* the cells' values were not read */
    gboolean each_cell_once; /* the cells that a row's records share come only with the first */
    PointsReport *report;    /* as in PointRecordsOptions */
} RowRecordsOptions;

/* Whether the records are the same if a row is given in parts. */
gboolean row_records_take_parts(const Scheme *scheme, RowRecordsOptions options);

typedef struct RowRecords RowRecords;

/* It borrows the scheme and the query. The caller owns the result. */
RowRecords *row_records_new(const Scheme *scheme, const Record *query, RowRecordsOptions options);
void row_records_free(RowRecords *records);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RowRecords, row_records_free)

/* Borrows a row, or a part of one, until the next start. */
void row_records_start(RowRecords *records, const Row *row);
/* Whether more rows may be added. The points of one hour of a time series are merged by time. The
 * row that it started with is then no longer borrowed. */
gboolean row_records_can_merge(const RowRecords *records);
/* FALSE if the row must have a start of its own. */
gboolean row_records_merge(RowRecords *records, const Row *row);
/* The row's next record that matches the query or cannot be read; NULL if there is no more. It is
 * valid until the next call. */
const RowRecord *row_records_next(RowRecords *records);
