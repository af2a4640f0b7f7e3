/* Numbers as protobuf writes them: varint() for its uint64 and int64, and zigzag() for its sint64.
 * The low bits come first, so the bytes do not sort as the numbers do. */
#pragma once

#include "keys/language/expr/expr.h"

extern const Function VARINT_FUNCTIONS[];

/* The length of the varint that `text` begins with. If it has no last byte, that is more than the
 * text has, or more than any varint has. */
gsize varints_length(Bytes text);

/* The number for which this call gives exactly `text`. FALSE if there is none: the text is cut off,
 * goes on after its last byte, needs more than 64 bits, or has more bytes than the number needs. */
gboolean varints_read(const Expr *call, Bytes text, gint64 *number);
