/* The row in a line of JSON Lines that `lookup` or `scan --decode` printed. Its `key` and `cells`
 * are the exact bytes that its `fields` were read from. */
#pragma once

#include <jansson.h>

#include "keys/language/scheme.h"
#include "keys/row.h"

/* `object` may be NULL, or another kind of line: the row then has no cells. It borrows from `arena`
 * and from `cells`, an array of Cell whose contents are replaced. */
gboolean exported_row_read(const json_t *object, GStringChunk *arena, GArray *cells, Row *row,
                           GError **error);

/* A string in `fields` is the text itself, unless the bytes are not UTF-8. So \xFF may be four
 * characters or one byte, and the row tells which. This gives the form that CSV has, in which each
 * backslash begins \xNN. A NUL follows `text` and the result, which may live in `arena`. */
Bytes exported_row_escape_text(const Row *row, const Scheme *scheme, int field, Bytes text,
                               GStringChunk *arena);

/* A field of a type such as bool or json is shown alike for several values of its bytes. This gives
 * the row's own, if `member` of `fields` is still what rowscope printed for them. It borrows from
 * the row and from `arena`. */
gboolean exported_row_value(const Row *row, const Scheme *scheme, int field, const json_t *member,
                            GStringChunk *arena, Value *value);
