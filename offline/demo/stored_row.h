/* A row as the demo keeps it: one block of memory, with its versions and its delete markers. The
 * only markers are those of whole families. */
#pragma once

#include "cluster/rows/page.h"
#include "cluster/rows/scan.h"

#define MEMORY_OWN_TIMESTAMPS G_MININT64

/* The cells of `old`, which may be NULL, and of `added`, with at most `versions` of each column.
 * The added cells get `timestamp`, or keep their own. The caller frees the row with g_free. */
Row *stored_row_new(const Row *old, const Row *added, gint64 timestamp, guint versions);
gsize stored_row_size(const Row *row);

/* Adds the cells that the scan returns. As in HBase, a row with none is left out: FALSE. */
gboolean stored_row_read(const Row *row, const Scan *scan, Page *page);
