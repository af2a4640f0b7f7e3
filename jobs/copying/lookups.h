/* Gets, for many rows of the first table at once, what the other table has under their new keys. */
#pragma once

#include "jobs/copying/table_rows.h"

/* A row that `continues` has only some of its cells. */
typedef struct {
    MovedRow moved;
    const Row *target;               /* NULL if there is none */
    const Row *rivals[REKEY_RIVALS]; /* of the first table; each is NULL if there is none */
} Found;

typedef gboolean (*OnFound)(const Found *found, gpointer user_data, GError **error);

typedef struct {
    const TablePair *pair;
    OnFound on_found; /* called for each row, in the order in which they were added */
    gpointer user_data;
    gboolean skips_target; /* the other table is known to have none of the keys */
    Page *waiting;
} Lookups;

/* Start one as {pair, on_found, user_data}. */
void lookups_clear(Lookups *lookups);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Lookups, lookups_clear)

/* Copies the row, and flushes once enough are waiting. `rivals` are keys, and may be NULL. */
gboolean lookups_add(Lookups *lookups, const MovedRow *moved, const Bytes rivals[REKEY_RIVALS],
                     GError **error);
gboolean lookups_flush(Lookups *lookups, GError **error);
