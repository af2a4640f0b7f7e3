/* Reads a line of JSON Lines as cells that have titles. */
#pragma once

#include <jansson.h>

#include "base/bytes.h"

/* Appends the name of each member of the object to `titles`, and its value as text to `items`. Both
 * are arrays of Bytes, which live in `arena`. null gives an empty cell. A row that rowscope printed
 * gives the columns of its CSV form: `key`, and then the members of `fields`. The caller owns
 * `parsed`, even after a failure. */
gboolean json_cells_split(Bytes line, json_t **parsed, GStringChunk *arena, GArray *titles,
                          GArray *items, GError **error);

/* Appends the names of the members that stand beside `fields` and say more than the row does.
 * Commas stand between them. `object` may be NULL. */
void json_cells_append_unused(json_t *object, GString *out);
