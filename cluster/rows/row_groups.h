/* The totals of `count`, for each group of rows. */
#pragma once

#include "base/bytes.h"

typedef struct {
    guint64 rows, cells, bytes;
} Totals;

/* What tells a group from the others. A count uses either the number or the name. */
typedef struct {
    gboolean is_known;
    gint64 number;
    Bytes name;
} GroupId;

typedef struct {
    GroupId id; /* a NUL follows its name */
    Totals totals;
    guint64 last_row; /* for the caller: the last row that it added to this group */
} RowGroup;

typedef struct RowGroups RowGroups;

/* Only the `keep` groups with the most bytes are wanted. If `in_turn`, each group is complete
 * before the next begins, and so the others need not be held. The caller owns the result. */
RowGroups *row_groups_new(guint64 keep, gboolean in_turn);
void row_groups_free(RowGroups *groups);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RowGroups, row_groups_free)

/* Adds the group if it is new. It is valid until the next call. */
RowGroup *row_groups_find(RowGroups *groups, GroupId id);
/* How many there have been, kept or not. */
guint64 row_groups_count(const RowGroups *groups);

/* After the last row_groups_find: the wanted groups, most bytes first. The array is borrowed. */
const GPtrArray *row_groups_sort(RowGroups *groups);
