/* A row of a table of value types. */
#pragma once

#include "keys/values/codec.h"

typedef struct {
    const char *name;
    const char *stored; /* what its bytes must be, for messages */
    gsize width;        /* if all its values have one length */
    Decoder *decode;
    Encoder *encode;       /* NULL if its values are never written */
    Recognizer *recognize; /* NULL if it is never guessed from a value's looks */
    gboolean in_text;      /* its bytes may be readable text */
    gboolean is_time;
    gboolean hides_digits; /* a number that it shows cannot be seen to be a phone number */
    gboolean is_lossy;     /* its text does not give back the bytes: true may be 0x01 or 0xFF */
    gboolean sorts;        /* its bytes sort as its values do */
    gsize sort_length;     /* if not 0, a query compares only this many bytes */
} BaseType;
