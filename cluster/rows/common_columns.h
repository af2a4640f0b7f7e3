/* Finds out whether a scan of some columns ends soon. To find one row with a rare column, a server
 * may have to read the whole table. */
#pragma once

#include "cluster/rows/source.h"

/* Whether the first `rows` rows that have one of `scan->columns` are found by reading about ten
 * times as many rows at most. It reads only keys. FALSE after a failure too, which sets `error`. */
gboolean common_columns_check(Source *source, const Scan *scan, guint64 rows,
                              GCancellable *cancellable, GError **error);
