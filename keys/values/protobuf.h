/* The type protobuf: the wire format with no schema, as a JSON object keyed by field number. A
 * field that repeats is a list. The format does not say what a field means, so bytes are shown as
 * text or else as a message, and fixed-width numbers as floats where their size is usual for one.
 */
#pragma once

#include "keys/values/codec.h"

/* A message below this many others is shown as bytes. */
enum {
    PROTOBUF_MAX_DEPTH = 30
};

Decoder protobuf_decode;
Encoder protobuf_encode;
Recognizer protobuf_recognize;

enum {
    VARINT_MAX_LENGTH = 10
};

/* Reads the varint that `rest` begins with, and moves past it. FALSE if it is cut off, or needs
 * more than 64 bits. */
gboolean varint_take(Bytes *rest, guint64 *number);
/* The result borrows `store`, which has room for VARINT_MAX_LENGTH bytes. */
Bytes varint_write(guint64 number, char *store);
