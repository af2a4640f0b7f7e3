/* Reads several scans as one ordered stream of rows. It pages by key, keeps a few connections busy
 * ahead of its reader, and holds a bounded number of pages. */
#pragma once

#include "cluster/rows/source.h"

typedef struct {
    Scan scan;
    /* Rows of all the scans are merged by their keys from this byte on; 0 is key order. */
    gsize order_offset;
    guint64 limit; /* the most rows to read from this scan; 0 for all */
} CursorScan;

/* Adds a scan to an array of them, cut where the regions meet if its filter allows that. */
void cursor_add_by_region(GArray *scans, const CursorScan *whole, const Regions *regions);

typedef struct CursorOptions CursorOptions;
struct CursorOptions {
    /* The rows may be very large, so the first pages are small. */
    gboolean cautious;
    /* Once a row has been delivered, how many seconds to go on trying after a temporary
     * failure. */
    double patience;
    /* Optional: called in cursor_next before each wait. */
    void (*retrying)(const CursorOptions *options, const GError *failure, double seconds);
    /* Optional: called in cursor_next for each page, before its first row is given. */
    void (*taking_page)(const CursorOptions *options, const Page *page);
};

/* The tries of one read. */
typedef struct {
    const CursorOptions *options;
    gint64 last_try;
    double pause;
} Retries;

/* Before the first row there is no work to lose, so a failure is not tried again. */
Retries retries_begin(const CursorOptions *options, gboolean has_delivered);
/* If `*failure` is temporary and there is time left, this waits, clears it and returns TRUE. */
gboolean retries_wait(Retries *retries, GCancellable *cancellable, GError **failure);

typedef struct Cursor Cursor;

/* A cursor over the parts of the row at `scan->start`, which may be very wide. It borrows what it
 * is given. */
Cursor *cursor_for_row(Source *source, const Scan *scan, GStringChunk *arena,
                       const CursorOptions *options, GCancellable *cancellable);
/* `scans` is an array of CursorScan, whose bytes the cursor borrows. If one is reversed, all must
 * be, and they must be in key order and not overlap. It borrows `options` too, which may be NULL.
 * The caller owns the cursor. */
Cursor *cursor_new(Source *source, const GArray *scans, const CursorOptions *options,
                   GCancellable *cancellable);

/* Cancels the calls that are still running. */
void cursor_free(Cursor *cursor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cursor, cursor_free)

/* The next row, valid until the next call. NULL at the end, and after a failure, which sets
 * `error`. No row that sorts before a delivered one is ever missing. */
const Row *cursor_next(Cursor *cursor, GError **error);
