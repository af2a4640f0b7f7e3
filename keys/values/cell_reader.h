/* Reads many cells as the types that were chosen for their columns, and counts those that do not
 * fit. One thread uses it at a time. */
#pragma once

#include "keys/values/choices.h"
#include "keys/values/typed.h"

typedef struct {
    guint64 count;
    char *first; /* in words: where the first one is, and why it does not fit */
} Misfits;

typedef struct {
    TypeChoices *choices;
    GTimeZone *zone;   /* in which times are shown */
    GArray *unmatched; /* of ColumnPattern; each is removed when a cell matches it */
    Misfits chosen;    /* cells that do not fit a type that a user or a scheme named */
    Misfits guessed;   /* cells that do not fit a guessed type, and so stay bytes */
    GString *store;
} CellReader;

/* With no choices, and in UTC. The caller owns it. */
CellReader *cell_reader_new(void);
void cell_reader_free(CellReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CellReader, cell_reader_free)

/* NULL if the column has no type. In these three functions, `reader` may be NULL. */
const TypeChoice *cell_reader_choice(const CellReader *reader, Bytes column);

/* The result is valid until the next call. `key` is that of the cell's row, for messages. */
Typed cell_reader_read(CellReader *reader, Bytes key, const Cell *cell);
/* The same for a cell that has been read before, so that it is not counted twice. */
Typed cell_reader_read_again(CellReader *reader, const Cell *cell);
