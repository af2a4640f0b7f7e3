/* Reads a reversed scan as forward scans of pieces, the highest piece first. HBase's own reversed
 * scanner is many times slower, and with some filters it loses cells.
 *
 * Nothing is known about the keys, so the pieces are found while reading. The first ones are small
 * ranges at the high end, and each is wider than the last. A range is read from its low end. If it
 * has more than two pages, those are held, and the rest is cut in two, between the last key that
 * was read and the highest key. So each row is read once, and two pages are held for each cut. If
 * the held pages take too much memory, the lowest is dropped, and is read again in its turn. */
#pragma once

#include "cluster/rows/pager.h"

typedef struct Reverser Reverser;

/* Whether the scan is reversed, and should be read in this way. `limit` is 0 for all rows. */
gboolean reverser_suits(const Source *source, const Scan *scan, guint64 limit);

/* It borrows the scan's bytes. `is_first` says that someone waits for its first rows. Otherwise it
 * starts ahead of its turn, and its first call reads only one page. The caller owns the result. */
Reverser *reverser_new(const Scan *scan, guint64 limit, gboolean is_first);
void reverser_free(Reverser *reverser);

/* As pager_next, with whole rows. After a failure it can be called again. */
Page *reverser_next(Reverser *reverser, Source *source, guint rows, GCancellable *cancellable,
                    GError **error);
