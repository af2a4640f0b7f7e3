/* The table of value types: what the bytes of a cell can mean. */
#pragma once

#include "keys/values/codec.h"
#include "keys/values/compression.h"

/* It ends with a NULL name. Of two types that both fit a sample, the earlier one is guessed. */
extern const BaseType BASE_TYPES[];
extern const BaseType *const TEXT_TYPE;
extern const BaseType *const HEX_TYPE;
extern const BaseType *const BYTES_TYPE;
extern const BaseType *const TEXT_NUMBER_TYPE;

typedef struct {
    const BaseType *base;
    const Compression *compression; /* NULL if there is none */
} CellType;

/* Reads a name such as long, gzip or zstd:json, in any letter case. */
gboolean cell_type_parse(const char *name, CellType *type, GError **error);
/* The caller frees the name. */
char *cell_type_name(CellType type);
/* What its bytes must be, such as "8 bytes". The caller frees it. */
char *cell_type_stored(CellType type);
gboolean cell_type_equal(CellType a, CellType b);
/* Whether it shows the bytes as they are. */
gboolean cell_type_is_plain(CellType type);
/* Whether cell_type_encode gives back the bytes that cell_type_decode read. */
gboolean cell_type_keeps_bytes(CellType type);

/* As a Decoder, for bytes of any length. `out` is as it was after TYPED_MISFIT. */
TypedKind cell_type_decode(CellType type, Bytes bytes, GTimeZone *zone, GString *out);
/* Appends the bytes of a value that is written as cell_type_decode writes it. */
gboolean cell_type_encode(CellType type, const char *text, GTimeZone *zone, GString *out,
                          GError **error);
/* As a Recognizer, for a value of any length that is not compressed. */
int base_type_recognize(const BaseType *base, const Cell *cell);
