/* Fetches a page that is small enough, in bytes and in time.
 *
 * A server that must skip most rows, for a filter or because they are deleted, can take longer than
 * the time-out to find even one. After such a time-out the scan is read in windows: a quick scan of
 * keys finds where a window ends, and the real scan then stops there. */
#pragma once

#include "cluster/rows/source.h"

/* What has been learned about one scan. */
typedef struct {
    guint most_rows;     /* that are expected to arrive in time */
    guint window_rows;   /* 0 while the scan is not read in windows */
    GString *window_end; /* the bound at which the current window ends; empty between windows */
} PageSize;

PageSize page_size_new(void);
void page_size_clear(PageSize *size);

/* Up to `rows` rows or parts, and at least `least_rows` if there are so many. It lowers
 * `scan->batch` if one part is too large. The caller owns the page. */
Page *page_size_fetch(PageSize *size, Source *source, Scan *scan, guint rows, guint least_rows,
                      GCancellable *cancellable, GError **error);
