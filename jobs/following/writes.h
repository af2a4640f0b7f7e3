/* Puts a round's new cells together as writes, oldest first. A write is the cells of one row that
 * have one timestamp. It adds what the round's scan could not give. */
#pragma once

#include "cluster/rows/cursor.h"

typedef struct {
    Source *source;
    GCancellable *cancellable;
    const Scan *scan;      /* the command's own, which chooses the cells */
    gboolean lacks_values; /* the round read only their lengths */
    gboolean adds_cells;   /* a write comes with the cells that its row had then, */
    const GArray *added;   /* or if this is not NULL, only with these columns; of Bytes */
} WritesOptions;

typedef struct Writes Writes;

/* It borrows what the options point to. The caller owns the result. */
Writes *writes_new(WritesOptions options);
void writes_free(Writes *writes);

/* Copies a cell. Those of one row come together, in their order. */
void writes_add(Writes *writes, Bytes key, const Cell *cell);
/* About how much memory they take; 0 if there are none. */
gsize writes_size(const Writes *writes);

/* The next write, valid until the next call. No cell may be added from the first call until it
 * returns NULL with no error. After a failure, it may be called again. */
const Row *writes_next(Writes *writes, GError **error);
