/* The row keys in a file. It may be a plain list, a list in quotes, the output of a scan in hbase
 * shell, or a CSV file, table or JSON Lines with a `key` column, as rowscope prints. */
#pragma once

#include <gio/gio.h>

#include "keys/detect/hot_keys.h"

typedef struct KeyFile KeyFile;

/* `path` may be "-". `encoding` is NULL for UTF-8. The caller owns the result. */
KeyFile *key_file_open(const char *path, const char *encoding, GCancellable *cancellable,
                       GError **error);
void key_file_free(KeyFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(KeyFile, key_file_free)

/* The next key, valid until the next call. One that repeats the key before it is skipped. FALSE at
 * the end, and after a failure, which sets `error`. */
gboolean key_file_next(KeyFile *file, TimedKey *key, GError **error);

/* For messages. */
const char *key_file_name(const KeyFile *file);
/* How many lines were passed over as a title above the header. */
guint key_file_title_lines(const KeyFile *file);

/* A random sample of at most `most` of its distinct keys, as an array of TimedKey, which the caller
 * owns. The keys live in `arena`. */
GArray *key_file_read(const char *path, const char *encoding, guint most, GStringChunk *arena,
                      GCancellable *cancellable, GError **error);
