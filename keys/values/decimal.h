/* The type decimal: Java's BigDecimal, as a 4-byte scale and then the unscaled value. */
#pragma once

#include "keys/values/codec.h"

/* For the scale, either side of zero, and for the bytes of the unscaled value. */
enum {
    DECIMAL_LIMIT = 1000
};

Decoder decimal_decode;
Encoder decimal_encode;
Recognizer decimal_recognize;

/* Appends 0.DIGITS times 100 to the power of `exponent`, with no needless zeros. `digits` is pairs
 * of decimal digits, of which the first is not 00. */
void decimal_append_pairs(GString *out, Bytes digits, int exponent);
