/* A cut says where one part of a key ends, and what sort of thing it holds. */
#pragma once

#include "keys/detect/layout/time_forms.h"

typedef enum {
    HOLDS_SEPARATOR,   /* `byte` */
    HOLDS_TEXT,        /* which may be digits */
    HOLDS_PADDED_TEXT, /* filled up with `byte` */
    HOLDS_TIME,
    HOLDS_NUMBER, /* big endian */
    HOLDS_LITTLE_ENDIAN,
    HOLDS_UUID_BYTES,
    HOLDS_BYTES, /* such as a digest */
} Holds;

typedef enum {
    END_AT_WIDTH,
    END_AT_WIDTH_AFTER_MINUS, /* a leading minus does not count */
    END_WIDTH_BEFORE_END,     /* `width` bytes of the key are left */
    END_AT_BYTE,              /* the first `byte` */
    END_AT_LAST_BYTE,
    END_OF_READABLE,
    END_OF_DIGITS, /* which may have a minus before them */
    END_AT_DIGIT,
} End;

typedef struct {
    Holds holds;
    End end;
    gsize width;
    char byte;
    TimeForm time;
} Cut;

/* The part at the start of `rest`. FALSE if `rest` does not begin with such a part. */
gboolean cut_take(const Cut *cut, Bytes rest, Bytes *piece);
