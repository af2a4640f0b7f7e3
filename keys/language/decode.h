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
    Record record; /* a time is the whole period that the row narrows it to */
    Value salt;    /* as the key has it; not exact if it has none */
    SaltCheck check;
    gboolean ambiguous; /* the key splits in another way that is just as good */
} Decoded;

/* FALSE, with nothing known, if the key does not have the scheme's layout. */
gboolean decode_key(const Scheme *scheme, Bytes key, GStringChunk *arena, Decoded *decoded);

/* The same for a split key or a scan bound, which is read as far as it goes. */
gboolean decode_bound(const Scheme *scheme, Bytes bound, GStringChunk *arena, Decoded *decoded);

typedef enum {
    ROW_MATCHES,
    ROW_DIFFERS,
    ROW_UNREADABLE, /* its key is foreign, or a field that the query tests cannot be read */
} RowVerdict;

/* Decodes the key and the cells, and tests them against `query` at the precision that they hold. */
RowVerdict decode_row(const Scheme *scheme, const Row *row, const Record *query,
                      GStringChunk *arena, Decoded *decoded);

/* The fields that the scheme's columns should have given and did not. */
guint32 decode_missing(const Scheme *scheme, const Record *record);

/* Whether the fields that both records have may be the same. */
gboolean decode_agrees(const Scheme *scheme, const Record *record, const Record *query);
