/* A value type, and the three functions that make one. types.c has the table of them. */
#pragma once

#include "keys/row.h"

typedef enum {
    /* The first four show the bytes as they are. */
    TYPED_UNTYPED, /* no type was chosen, so they count as text only if they are readable */
    TYPED_BYTES,   /* the type is text */
    TYPED_BINARY,  /* they are not text: they do not fit a guessed type, for example */
    TYPED_MISFIT,  /* the bytes are not of the chosen type */
    TYPED_NULL,    /* there is no value, and no text */
    TYPED_TEXT,    /* a string in JSON */
    TYPED_STRING,  /* escaped text. In JSON, it is the exact string if that is valid UTF-8. */
    TYPED_NUMBER,  /* written as JSON writes a number */
    TYPED_JSON,    /* any JSON value, on one line */
} TypedKind;

typedef struct {
    gsize width;     /* of a type whose values all have one length; else 0 */
    GTimeZone *zone; /* of a time */
} CodecOptions;

/* Appends the value as text that is safe on a terminal. If the type has a width, so have `bytes`.
 * After TYPED_MISFIT, `out` may hold a part of a value. */
typedef TypedKind Decoder(Bytes bytes, const CodecOptions *options, GString *out);

/* Appends the bytes of a value that is written as the decoder writes it. FALSE if it is not one. */
typedef gboolean Encoder(const char *text, const CodecOptions *options, GString *out);

/* How strongly a cell suggests the type, in bits: about one random value in 2^N looks as much like
 * it. The value is not empty, and has the type's width. */
typedef int Recognizer(const Cell *cell);
enum {
    EVIDENCE_AGAINST = -1, /* it is not of this type, even if it can be decoded as one */
    EVIDENCE_NONE = 0,
    EVIDENCE_ENOUGH = 12, /* to choose a type for a column */
};

/* How a condition on a column compares values, unless they are times. */
typedef enum {
    COMPARED_AS_NUMBER,
    COMPARED_AS_TRUTH,
    COMPARED_AS_BYTES,
    COMPARED_WITHOUT_PADDING,  /* as bytes, without the spaces at the end */
    COMPARED_AS_EACH_VALUE_IS, /* as a number or as text */
    COMPARED_NEVER,
} ValueOrder;

/* A row of a table of value types. */
typedef struct {
    const char *name;
    const char *stored; /* what its bytes must be, for messages */
    gsize width;        /* if all its values have one length */
    Decoder *decode;
    Encoder *encode;       /* NULL if its values are never written */
    Recognizer *recognize; /* NULL if it is never guessed from a value */
    gsize sort_length;     /* if not 0, a query compares only this many bytes */
    gboolean in_text;      /* its bytes may be readable text */
    gboolean is_time;
    gboolean hides_digits; /* a number that it shows cannot be seen to be a phone number */
    gboolean is_lossy;     /* its text does not give back the bytes: true may be 0x01 or 0xFF */
    gboolean sorts;        /* its bytes sort as its values do */
    ValueOrder compared;
} BaseType;
