/* What hbase:meta says about tables and regions. Each function tries once. */
#pragma once

#include "net/rpc/scanner.h"

/* The region that holds the position, from the cache if it is there. It has a server. A missing
 * table is ERROR_NO_TABLE. The caller owns a reference. */
Location *meta_locate(const Operation *operation, const Position *position, GError **error);
/* After a failure, in `region` if it is not NULL: forgets where that was, and does as
 * operation_retry does, unless the table is disabled. */
gboolean meta_retry(Operation *operation, const char *table, const Location *region,
                    GError **failure);
void meta_forget(const Operation *operation, const char *table, const Location *region);

/* Of Location, in key order, and none for a missing table. They also go into the cache. The caller
 * owns the array. */
GPtrArray *meta_list_regions(const Operation *operation, const char *table, GError **error);
/* The escaped names of the user tables. The caller owns the array. */
GPtrArray *meta_list_tables(const Operation *operation, GError **error);
/* A missing table is ERROR_NO_TABLE. */
gboolean meta_read_state(const Operation *operation, const char *table, gboolean *enabled,
                         GError **error);
