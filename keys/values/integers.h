/* The types short, int, long, number and bool. */
#pragma once

#include "keys/values/codec.h"

Decoder integer_decode, number_decode, boolean_decode;
Encoder integer_encode, number_encode, boolean_encode;
Recognizer integer_recognize, number_recognize, boolean_recognize;

/* In decimal. */
void integer_append(GString *out, gint64 number);
/* Reads 1 to 8 bytes whose sign bit was flipped, so that negative numbers sort first. */
gint64 integer_read_sortable(Bytes bytes);
/* The low `width` bytes, big endian. */
void integer_append_bytes(GString *out, guint64 number, gsize width);

/* The greatest common divisor. */
guint64 integer_gcd(guint64 a, guint64 b);
