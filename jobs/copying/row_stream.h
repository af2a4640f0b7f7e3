/* Goes through rows cell by cell, whether they are held whole or come in parts. */
#pragma once

#include "jobs/copying/pair.h"

typedef struct {
    const Row *part; /* NULL if there is no row */
    guint next;      /* the place in it of the next cell */
    Cursor *cursor;  /* NULL for one row that is held whole */
    GStringChunk *arena;
} RowStream;

/* For the rows of `scan` in an array of SampleRange, from the key `start` on. It is before the
 * first row. It borrows all that it is given. */
RowStream row_stream_open(const Side *side, const Scan *scan, const GArray *ranges, Bytes start);
/* For one row, which it borrows and which may be NULL. One that `continues` is not whole, and is
 * read from the side's table. Clear `stream` after a failure too. */
gboolean row_stream_open_row(RowStream *stream, const Side *side, const Row *row, GError **error);
void row_stream_clear(RowStream *stream);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RowStream, row_stream_clear)

/* These return FALSE or NULL at the end, and after a failure, which sets `error`. */

/* Leaves out the rest of the current row. */
gboolean row_stream_next_row(RowStream *stream, GError **error);
/* The row's next cell, which `next++` passes. It is valid until the next call. */
const Cell *row_stream_peek(RowStream *stream, GError **error);
