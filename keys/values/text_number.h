/* The type text-number: a number that is written as text, such as -12.5 or 1e6. */
#pragma once

#include "keys/values/codec.h"

Decoder text_number_decode;
Encoder text_number_encode;

/* Infinity and -Infinity count as numbers, and NaN does not. */
gboolean text_is_number(Bytes text);

/* Compares two such numbers exactly, however many digits they have. */
int text_number_compare(Bytes a, Bytes b);

/* Its whole part, or the nearest number of 64 bits. `is_exact` says whether that is all of it. */
gint64 text_number_whole(Bytes text, gboolean *is_exact);
