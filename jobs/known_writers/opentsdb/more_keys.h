/* Keys from the places where a change of the salt's settings shows, which an even sample misses. */
#pragma once

#include "jobs/known_writers/opentsdb/key_layout.h"

/* The table's sample with those added, as an array of Bytes that live in `arena`. A place that
 * cannot be read is left out. The caller owns the array. */
GArray *more_keys_read(const WriterTable *table, IdWidths widths, GStringChunk *arena);
