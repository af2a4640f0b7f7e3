/* A cell's value as its type reads it, ready to be shown as text or as JSON. */
#pragma once

#include "keys/values/json.h"
#include "keys/values/types.h"

typedef struct {
    TypedKind kind;
    Bytes text;            /* safe on a terminal; up to TYPED_MISFIT, the cell's own bytes */
    gboolean hides_digits; /* it may be a phone number in another form, such as a time */
} Typed;

/* Reads a cell. An empty one is TYPED_NULL, unless its type is text. A type that was only guessed
 * gives TYPED_BINARY for a cell that does not look like it. The result borrows from the cell or
 * from `store`, whose contents are replaced. */
Typed typed_read(const Cell *cell, CellType type, gboolean is_guess, GTimeZone *zone,
                 GString *store);

/* Whether it is a cell's own bytes, and they can be a JSON string as they are. */
gboolean typed_is_utf8(const Typed *typed);

/* For a table, CSV or the screen: a misfit shows its bytes. */
void typed_append_text(GString *out, const Typed *typed);
/* As a JSON value: a misfit is null. Text is the exact string if it is valid UTF-8, and any other
 * bytes are escaped as \xNN. */
void json_append_typed(GString *out, const Typed *typed);
