/* The rows of many keys, in the order of the keys. It gets them in batches, with several on their
 * way, and holds a bounded number of bytes: a row that is too large for a batch comes in parts. */
#pragma once

#include "jobs/reading/chosen_cells.h"

typedef struct {
    /* Gives a key that is valid until the next call. FALSE at the end, and after a failure, which
     * sets `error`. */
    gboolean (*next_key)(gpointer keys, Bytes *key, GError **error);
    gpointer keys;
    const ChosenCells *chosen; /* with no number of versions, all of them are read */
    Bytes column_prefix;       /* of the qualifier */
} KeyedRowsOptions;

typedef struct KeyedRows KeyedRows;

/* For the table of the reader's context. It borrows its arguments. NULL if the source cannot read
 * the chosen cells. The caller owns the result. */
KeyedRows *keyed_rows_new(const Reader *reader, KeyedRowsOptions options, GError **error);
/* Cancels the calls that are still running. */
void keyed_rows_free(KeyedRows *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(KeyedRows, keyed_rows_free)

/* The next key's row, or a `continued` part of the last one. It has no cells only if the key has no
 * row with chosen cells. It is valid until the next call. NULL at the end, and after a failure,
 * which sets `error`. */
const Row *keyed_rows_next(KeyedRows *rows, GError **error);

/* As source_get, for the chosen cells. The rows are whole. */
Page *keyed_rows_get(const Reader *reader, const ChosenCells *chosen, const Page *keys,
                     GError **error);
