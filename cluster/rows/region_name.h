/* The parts of a region's full name, which is TABLE,START KEY,ID[_REPLICA].ENCODED. */
#pragma once

#include "base/bytes.h"

/* The number that HBase gave the region when it made it; 0 if the name has none. */
gint64 region_name_id(Bytes full_name);
/* 0 for the primary, and 1 or more for a read replica. */
guint region_name_replica(Bytes full_name);

/* The encoded name under which a read replica of this region reports. The caller frees it. */
char *region_name_encode_replica(const char *table, Bytes start, gint64 id, guint replica);
