/* The rows that match a query, found through a reverse index. */
#pragma once

#include "jobs/reading/chosen_cells.h"

typedef struct Indexed Indexed;

/* Whether the table has an index on a field that the query gives exactly. */
gboolean indexed_exists(const Context *context, const Record *query);

/* It borrows its arguments. The caller owns the result. */
Indexed *indexed_open(const Context *context, const Record *query, const ChosenCells *chosen,
                      const Reader *reader, GError **error);
void indexed_free(Indexed *indexed);

/* The next match, valid until the next call. NULL at the end, and after a failure, which sets
 * `error`. They come oldest first, unless there are too many to sort. */
const Row *indexed_next(Indexed *indexed, Decoded *decoded, GError **error);
/* The scheme by which that match was read. */
const Scheme *indexed_scheme(const Indexed *indexed);
/* Says which entries led nowhere. */
void indexed_report(const Indexed *indexed, Sink *sink);
