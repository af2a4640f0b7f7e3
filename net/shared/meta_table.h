/* A region's row in hbase:meta. */
#pragma once

#include "keys/row.h"

/* The columns that the functions below read, as a Scan takes them. The caller owns the array. */
GArray *meta_row_columns(void);

/* "PBUF" and a RegionInfo message; empty if the row is not a region's. */
Bytes meta_row_region_info(const Row *row);
/* HOST:PORT; empty while the region is not open. */
Bytes meta_row_server(const Row *row);
/* As Region.is_closed. */
gboolean meta_row_is_closed(const Row *row);
