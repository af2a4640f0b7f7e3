/* From field values to row keys, cells and split keys. Bytes in the results live in `arena`. */
#pragma once

#include "keys/language/scheme.h"
#include "keys/row.h"

typedef struct {
    Bytes key;
    Value salt; /* not exact when the scheme has none */
} EncodedKey;

/* The keys that `record` may be stored under: one, or one for each choice of an any(). Fails if
 * the record does not determine the whole key. The caller owns the array of EncodedKey. */
GArray *encode_keys(const Scheme *scheme, const Record *record, GStringChunk *arena,
                    GError **error);

/* One of them, which `choice` picks. */
gboolean encode_key(const Scheme *scheme, const Record *record, guint64 choice, GStringChunk *arena,
                    EncodedKey *encoded, GError **error);
/* The fields that may be NULL, and that the value of a column holds only inside optional(). */
guint32 encode_optional_fields(const Scheme *scheme);
/* Whether the record has no cell in this column: all the fields of its value are NULL, or one is
 * that stands outside optional(). */
gboolean encode_leaves_out(const Column *column, const Record *record);
/* The record's row, with its cells in `cells`, an array of Cell that is emptied first. `choice`
 * picks among the keys that an any() allows. */
gboolean encode_row(const Scheme *scheme, const Record *record, guint64 choice, GStringChunk *arena,
                    GArray *cells, Row *row, GError **error);
/* The caller's or the callee's copy of a call, under a scheme with a mirror statement. */
Record encode_side(const Scheme *scheme, const Record *call, gboolean as_given);

/* The split keys in key order. The caller owns the array of Bytes. */
GArray *encode_splits(const Scheme *scheme, GStringChunk *arena, GError **error);
/* The same, but a scheme with no splits statement gives an empty array. */
GArray *encode_any_splits(const Scheme *scheme, GStringChunk *arena, GError **error);

/* The families that the scheme's columns are in, sorted; f if it has none. Fails if one depends on
 * a field that has too many values to try. The caller owns the names, which are escaped. */
GStrv encode_families(const Scheme *scheme, GError **error);
