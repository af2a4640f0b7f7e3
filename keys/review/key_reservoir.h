/* A bounded random sample of a stream of keys, on which advice is tried. */
#pragma once

#include "base/bytes.h"

typedef struct {
    GArray *keys; /* of Bytes, in no order. A key of many rows may be there several times. */
    double share; /* of the rows that are kept */
    GRand *random;
} KeyReservoir;

/* The same stream always gives the same sample. */
KeyReservoir key_reservoir_new(void);
void key_reservoir_clear(KeyReservoir *reservoir);

/* It copies the key, or the start of a very long one. */
void key_reservoir_add(KeyReservoir *reservoir, Bytes key, guint rows);
