/* A cell's value as its type reads it, ready to be shown as text or as JSON. */
#pragma once

#include "keys/values/json.h"
#include "keys/values/types.h"

typedef struct {
    TypedKind kind;
    Bytes text;            /* safe on a terminal; up to TYPED_MISFIT, the cell's own bytes */
    gboolean hides_digits; /* it may be a phone number in another form, so a mask hides it all */
} Typed;

/* Reads a cell. An empty one is TYPED_NULL, unless its type is text. A type that was only guessed
 * gives TYPED_BINARY for a cell that does not look like it. The result borrows from the cell or
 * from `store`, whose contents are replaced. */
Typed typed_read(const Cell *cell, CellType type, gboolean is_guess, GTimeZone *zone,
                 GString *store);

/* For a table, CSV or the screen: a misfit shows its bytes. `mask` may be NULL. */
void typed_append_text(GString *out, const Typed *typed, Masker *mask);
/* As a JSON value: a misfit is null. Text is the exact string if it is valid UTF-8, and any other
 * bytes are escaped as \xNN. */
void typed_append_json(GString *out, const Typed *typed, Masker *mask);
