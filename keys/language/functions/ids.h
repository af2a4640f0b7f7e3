/* Functions for the ways in which keys store identifiers: hex, UUIDs and domain names. */
#pragma once

#include "keys/language/expr/expr.h"

/* The last row has a NULL name. */
extern const Function ID_FUNCTIONS[];

/* These results live in `arena`. Lower-case hex, with a UUID's dashes if `as_uuid` is set. */
Bytes ids_to_hex(GStringChunk *arena, Bytes bytes, gboolean as_uuid);
/* The parts between dots in the opposite order. */
Bytes ids_reverse_domain(GStringChunk *arena, Bytes name);

/* Of the bytes as one unsigned big-endian number. `divisor` is positive, and fits 32 bits. */
gint64 ids_remainder(Bytes bytes, gint64 divisor);
