/* Finds two lines of a file, or two rows of a copy, that have the same key. It keeps only hashes,
 * in a temporary file, so that memory does not grow with the input. */
#pragma once

#include "keys/row.h"

typedef struct DuplicateKeys DuplicateKeys;

DuplicateKeys *duplicate_keys_new(GError **error);
void duplicate_keys_free(DuplicateKeys *keys);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DuplicateKeys, duplicate_keys_free)

typedef struct {
    guint64 key;
    guint32 cells;
    guint32 line; /* 0 for none */
} KeyDigest;

KeyDigest duplicate_keys_digest(const Row *row, guint64 line);
/* For one cell of a wide row, where the key and the column together must be unique. */
KeyDigest duplicate_keys_digest_cell(Bytes key, const Cell *cell, guint64 line);
/* Sets `*earlier` to the entry that has this one's key, if any. */
gboolean duplicate_keys_find(DuplicateKeys *keys, KeyDigest entry, KeyDigest *earlier,
                             GError **error);
gboolean duplicate_keys_add(DuplicateKeys *keys, KeyDigest entry, GError **error);
