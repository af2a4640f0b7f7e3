/* From row keys and cells back to fields. The results borrow from the row and from `arena`. */
#pragma once

#include "keys/language/scheme.h"
#include "keys/row.h"

/* In order of preference, when a key can be read in several ways. */
typedef enum {
    SALT_WRONG,
    SALT_UNKNOWN, /* there is none, or it depends on something that the key does not hold */
    SALT_RIGHT,
} SaltCheck;

typedef struct {
    Record record; /* if the row holds only part of a time, that is a whole period */
    Value salt;    /* as the key has it; not exact if it has none */
    SaltCheck check;
    gboolean ambiguous; /* the key splits in another way that is just as good */
} Decoded;

/* FALSE, with nothing known, if the key does not have the scheme's layout. */
gboolean decode_key(const Scheme *scheme, Bytes key, GStringChunk *arena, Decoded *decoded);

/* By the first of these schemes and those that follow it that explains the key, or else by the
 * first that has its layout. Returns that scheme; or NULL, with nothing known. */
const Scheme *decode_key_by_any(const Scheme *schemes, Bytes key, GStringChunk *arena,
                                Decoded *decoded);

/* As decode_key, for a split key or a scan bound, which is read as far as it goes. */
gboolean decode_bound(const Scheme *scheme, Bytes bound, GStringChunk *arena, Decoded *decoded);

typedef enum {
    ROW_MATCHES,
    ROW_DIFFERS,
    ROW_UNREADABLE, /* its key has another layout, or a field that the query tests cannot be read */
} RowVerdict;

/* Decodes the key and the cells, and tests them against `query` at the precision that they hold. */
RowVerdict decode_row(const Scheme *scheme, const Row *row, const Record *query,
                      GStringChunk *arena, Decoded *decoded);

/* The steps of that, for rows that hold several records. decode_cell adds to `record` what one cell
 * says, or with a NULL `value` what its name says; it is FALSE if the cell does not fit the column.
 * decode_cells does so for each column whose name holds none of the `skipped` fields. */
gboolean decode_cell(const Scheme *scheme, const Column *column, Bytes name, const Bytes *value,
                     GStringChunk *arena, Record *record);
void decode_cells(const Scheme *scheme, const Row *row, guint32 skipped, GStringChunk *arena,
                  Record *record);
RowVerdict decode_verdict(const Scheme *scheme, const Record *record, const Record *query);

/* The fields that the scheme's columns should have given and did not. */
guint32 decode_missing(const Scheme *scheme, const Record *record);

/* Whether the fields that both records have may be the same. */
gboolean decode_agrees(const Scheme *scheme, const Record *record, const Record *query);
