/* Decides about a row that may not be the only one to get its new key. */
#pragma once

#include "jobs/copying/lookups.h"

typedef enum {
    ROW_IS_WRITTEN,
    ROW_IS_THERE, /* every cell of it is under the new key already */
    ROW_IS_REJECTED,
} RowFate;

/* From what the two tables have. A rejected row gets a `cause`, which the caller frees. */
gboolean conflicts_decide(const TablePair *pair, const Found *found, RowFate *fate, char **cause,
                          GError **error);

/* For a copy within one table: whether a second run would take the new key for an old one, and move
 * the row again. */
gboolean conflicts_would_move_again(const Rekey *rekey, const MovedRow *moved, GStringChunk *arena);
