/* How HBase lays a cell out as a KeyValue, before any block encoding or compression. */
#pragma once

#include "keys/row.h"

enum {
    ANATOMY_PARTS = 10
};

typedef struct {
    const char *name;
    gsize offset, length;
    Bytes bytes;         /* all of them, except of a value that was not given */
    const char *meaning; /* escaped */
} AnatomyPart;

gsize anatomy_size(Bytes key, Bytes column, gsize value_length);
/* A value with no data stands for one of that length. The parts borrow from the cell and `arena`.
 */
void anatomy_lay_out(Bytes key, const Cell *cell, AnatomyPart parts[ANATOMY_PARTS],
                     GStringChunk *arena);

/* The bytes of some cells, by what they are for. */
typedef struct {
    guint64 cells, size, keys, values;
    guint64 spare; /* that names of one letter would save, or of two where one is not enough */
} AnatomyTotals;

void anatomy_add(AnatomyTotals *totals, Bytes key, const Cell *cell);
/* The caller frees the sentence. */
char *anatomy_describe(const AnatomyTotals *totals);

typedef enum {
    VIEW_TEXT,
    VIEW_HEX,
    VIEW_NUMBER,
    VALUE_VIEW_COUNT
} ValueView;
#define VALUE_VIEWS "text|hex|number"
/* A number is big-endian and signed, as Bytes.toBytes writes it. One of over 8 bytes is shown in
 * hex. */
void anatomy_append_value(GString *out, Bytes value, ValueView view);
