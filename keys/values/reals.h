/* The types float and double. Their width tells them apart. */
#pragma once

#include "keys/values/codec.h"

typedef union {
    double real;
    guint64 bits;
} DoubleBits;

Decoder real_decode;
Encoder real_encode;
Recognizer real_recognize;

/* The bits of a real of this width, changed so that they sort as the reals do, and back again. */
guint64 real_to_sortable(guint64 bits, gsize width);
guint64 real_from_sortable(guint64 sortable, gsize width);
/* As real_decode, from the low `width` bytes of `bits`. */
TypedKind real_append(GString *out, guint64 bits, gsize width);
