/* The type ordered: what HBase's OrderedBytes writes, and so its classes OrderedInt32,
 * OrderedString and their like. The first byte of a value gives its type and its direction. Several
 * values in a row, as a Struct writes them, are a JSON list. */
#pragma once

#include "keys/values/codec.h"

/* In one cell. A few bytes can stand for thousands of zeros, so this bounds the memory. */
enum {
    ORDERED_MAX_VALUES = 1000
};

Decoder ordered_decode;
Recognizer ordered_recognize;
