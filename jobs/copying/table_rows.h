/* One table's rows in key order, each with what a query says of it and the key that it has in the
 * other table. */
#pragma once

#include "jobs/copying/row_stream.h"
#include "keys/query/query.h"

/* A row of the first table, on its way to the other. */
typedef struct {
    Row row;   /* if it `continues`, it has only some of its cells */
    Row added; /* its key in the other table, and the cells that it gains there */
} MovedRow;

typedef struct {
    const Side *side;
    const Scheme *scheme; /* may be NULL if there is no query and no new key */
    const Query *query;   /* may be NULL */
    const Rekey *rekey;   /* may be NULL */
    gboolean is_one_table;
    GString *filter;  /* which drops keys that cannot match the query */
    RowStream stream; /* at the first cell of the current row */

    /* Of the current row. They last until the next one, even as its cells are gone through. */
    RowVerdict verdict;
    MovedRow moved;
    NewKey new_key; /* with `rekey` */
    GError *fault;  /* why it has no key in the other table, or cannot be tested by the query */
    gboolean stays; /* within one table, it is under its new key already */
    GStringChunk *arena;
    Page *first_cells; /* of a wide row */
} TableRows;

/* For the first table, as row_stream_open. It borrows all that it is given. */
TableRows table_rows_of_source(const TablePair *pair, const Scan *scan, const GArray *ranges,
                               const Query *query, Bytes start);
/* For the other table, whose rows get no other key. `scheme` reads them for `query`. */
TableRows table_rows_of_target(const TablePair *pair, const GArray *ranges, const Scheme *scheme,
                               const Query *query);
void table_rows_clear(TableRows *rows);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TableRows, table_rows_clear)

/* Moves to the next row, even if its `verdict` is ROW_DIFFERS. FALSE at the end, and after a
 * failure, which sets `error`. */
gboolean table_rows_next(TableRows *rows, GError **error);
