/* The rows of an HBase table that Phoenix shows. HBase also returns the entries of local indexes,
 * and from Phoenix 5.2 on, rows and cells whose TTL has passed. */
#pragma once

#include "cluster/rows/cursor.h"

typedef struct {
    guint64 expired;
    gint64 last_written; /* of the newest expired row */
    gint32 ttl;          /* seconds, if a row has expired */
    gboolean ttl_is_unknown;
    guint64 index_entries;
    guint64 unverified; /* rows of an index that were given, and that Phoenix would check first */
    gboolean has_transactions; /* so a row may be deleted, or not be committed */
} LiveRowsReport;

typedef struct LiveRows LiveRows;

/* Under a scheme that is not Phoenix's, every row is live. With a NULL scheme, Phoenix's rows are
 * known by their cells. It borrows its arguments, and the caller owns the result. */
LiveRows *live_rows_new(Source *source, const char *table, const Scheme *scheme,
                        GCancellable *cancellable);
void live_rows_free(LiveRows *live);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LiveRows, live_rows_free)

gboolean live_rows_may_hide(const LiveRows *live);
gboolean live_rows_is_index_entry(const Row *row);

/* Keeps a scan out of the families of local indexes, which is faster than skipping their entries.
 * The scan then borrows from `live`. */
void live_rows_narrow(LiveRows *live, Scan *scan);

/* The row without its expired cells, valid until the next call. NULL if Phoenix hides the row, and
 * after a failure, which sets `error`. */
const Row *live_rows_take(LiveRows *live, const Row *row, GError **error);
/* As cursor_next, for the rows that live_rows_take gives. */
const Row *live_rows_next(LiveRows *live, Cursor *cursor, GError **error);

const LiveRowsReport *live_rows_report(const LiveRows *live);
