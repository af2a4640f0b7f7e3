/* A sample of the row keys in a file. It may be a plain list, a list in quotes, the output of a
 * scan in hbase shell, or a CSV file, table or JSON Lines with a `key` column, as rowscope prints.
 */
#pragma once

#include <gio/gio.h>

#include "keys/detect/hot_keys.h"

/* A random sample of at most `most` of its distinct keys, as an array of TimedKey, which the caller
 * owns. The keys live in `arena`. */
GArray *key_file_read(const char *path, const char *encoding, guint most, GStringChunk *arena,
                      GCancellable *cancellable, GError **error);
