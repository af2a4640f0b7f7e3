/* Remembers which line each key came from, to find two that share one. It keeps only hashes, in a
 * temporary file, so that memory does not grow with the input. */
#pragma once

#include "keys/row.h"

typedef struct Seen Seen;

Seen *seen_new(GError **error);
void seen_free(Seen *seen);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Seen, seen_free)

typedef struct {
    guint64 key;
    guint32 cells;
    guint32 line; /* 0 for none */
} Sighted;

Sighted seen_digest(const Row *row, guint64 line);
/* Sets `*earlier` to the entry that has this one's key, if any. */
gboolean seen_find(Seen *seen, Sighted entry, Sighted *earlier, GError **error);
gboolean seen_add(Seen *seen, Sighted entry, GError **error);
