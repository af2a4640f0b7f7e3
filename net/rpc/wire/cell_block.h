/* Cells end to end, each as a length and a KeyValue. */
#pragma once

#include "cluster/rows/page.h"

/* Views of the block. */
typedef struct {
    Bytes row, family, qualifier, value;
    gint64 timestamp;
    CellKind kind;
} BlockCell;

/* Takes the first cell off the block. FALSE if there is none, or if it is malformed. */
gboolean cell_block_take(Bytes *block, BlockCell *cell);
/* Adds a copy of the cell to the row that the page is being given. */
void cell_block_keep(const BlockCell *cell, Page *page);

/* Appends the row's cells as puts, with their own timestamps or for the server to give them. */
gboolean cell_block_append_row(GString *block, const Row *row, gboolean keeps_timestamps,
                               GError **error);
