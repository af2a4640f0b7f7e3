/* Reads a row's key with one scheme, and builds it again with another. Fields are matched by name.
 *
 * A new key belongs to the row whose old key can be built from it again. There is at most one such
 * row, so rows that own their new keys never meet. Any other row may: one under a wrong salt, or
 * one whose new key lacks a field. */
#pragma once

#include "keys/language/decode.h"

enum {
    REKEY_MAX_ADDED = RECORD_MAX_FIELDS,
    REKEY_RIVALS = 2,
};

/* Immutable. It borrows both schemes. */
typedef struct {
    const Scheme *from; /* with those that follow it */
    const Scheme *to;
    int old_field[RECORD_MAX_FIELDS]; /* for each field of `to`, that of `from`; or -1 */
    guint32 key_fields;               /* of `from`: those that its keys give back */
    guint32 name_fields;              /* of `from`: those that are in the names of cells */
    gboolean reads_cells;             /* the new key or an added cell needs the row's cells */
    /* The columns that only `to` has, and that hold a field of the old key. */
    const Column *added[REKEY_MAX_ADDED];
    guint added_count;
} Rekey;

/* The fields that a column with one value in each row gives back. */
guint32 rekey_fields_in_cells(const Scheme *scheme);
/* Whether a value of the one field can be given to the other. */
gboolean rekey_same_kind(const Field *a, const Field *b);

/* Fails if a field would be lost, or if the new key needs one that the rows do not have. */
gboolean rekey_init(Rekey *rekey, const Scheme *from, const Scheme *to, GError **error);

/* Whether it is one of the `added` columns. */
gboolean rekey_adds_column(const Rekey *rekey, Bytes column);

typedef struct {
    Bytes key;
    /* One for each of the `added` columns whose fields are not NULL, with the row's newest
     * timestamp. */
    Cell added[REKEY_MAX_ADDED];
    guint added_count;
    Record record;      /* in the fields of `to` */
    gint64 time_in_key; /* the start of the period that the old key holds */
    SaltCheck old_salt;
} NewKey;

/* The bytes in all these results borrow from the row and from `arena`. */

/* Fails, with the cause in words that follow the row's key, if the row cannot have a new key. */
gboolean rekey_row(const Rekey *rekey, const Row *row, GStringChunk *arena, NewKey *new_key,
                   GError **error);

/* The old key of the row that owns this one, which is under the new scheme and may have no cells.
 * Empty if that cannot be told. */
Bytes rekey_owner(const Rekey *rekey, const Row *new_row, GStringChunk *arena);

/* Whether the row is known to own its new key, whatever cells it has. */
gboolean rekey_is_owner(const Rekey *rekey, const Row *row, const NewKey *new_key,
                        GStringChunk *arena);

/* For any other row. Fails as rekey_row does if the new row would not give back all the fields of
 * the old key. Else it gives the old keys of the other rows that would own the new key, by that key
 * alone and with the cells. Either may be empty. */
gboolean rekey_check(const Rekey *rekey, const Row *row, const NewKey *new_key, GStringChunk *arena,
                     Bytes rivals[REKEY_RIVALS], GError **error);

/* The same values in the fields of `to`. */
void rekey_record(const Rekey *rekey, const Record *old, Record *record);
