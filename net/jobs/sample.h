/* A few keys from several parts of a table. */
#pragma once

#include "net/jobs/context.h"

/* Adds the first few keys from `start` to `stop` to an array of Bytes, which live in `arena`. */
gboolean sample_range(const Context *context, Bytes start, Bytes stop, GStringChunk *arena,
                      GArray *keys, GError **error);

/* Up to 64 distinct keys, in order; none only if the table is empty. The caller owns the array of
 * Bytes, which live in `arena`. */
GArray *sample_table(Context *context, GStringChunk *arena, GError **error);
