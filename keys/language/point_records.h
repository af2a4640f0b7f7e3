/* The points of one row of a time series, or of several rows of one hour, in time order. Of points
 * with one time in one row, only the last that was written is given. */
#pragma once

#include "keys/language/decode.h"
#include "keys/values/point_cells.h"

/* What was met besides the points. */
typedef struct {
    guint64 cells[POINT_CELL_KINDS]; /* but those with points */
    gboolean split_hour;             /* an hour was too large to be sorted as a whole */
} PointsReport;

enum {
    POINTS_MAX_MEGABYTES = 256 /* that are held to be sorted */
};

typedef struct {
    /* A record has the stored cell of its point, unless an earlier record had it. Otherwise it has
     * a cell that is made of only its own point. */
    gboolean each_cell_once;
    /* If NULL, the cells that hold no points go with their row's first record. */
    PointsReport *report;
} PointRecordsOptions;

typedef struct PointRecords PointRecords;

/* It borrows its arguments. The caller owns the result. */
PointRecords *point_records_new(const Scheme *scheme, const Record *query,
                                PointRecordsOptions options);
void point_records_free(PointRecords *records);

/* Drops all rows. */
void point_records_clear(PointRecords *records);
/* Copies a row whose key is decoded. FALSE, with nothing added, if it does not belong with the rows
 * that are held. Add none after the first point_records_next. */
gboolean point_records_add(PointRecords *records, const Row *row, const Decoded *key);
/* The next point that matches the query. `same_row` says that an earlier point came from its row.
 * The results are valid until the next call. */
gboolean point_records_next(PointRecords *records, Row *row, gboolean *same_row, Decoded *decoded);
