/* The type json. It is copied token by token, because a library would round its numbers. */
#pragma once

#include "keys/values/codec.h"

enum {
    JSON_MAX_DEPTH = 64
};

Decoder json_decode;
Encoder json_encode;
Recognizer json_recognize;

/* Stars out private parts of a text in place, and says whether there were any. */
typedef gboolean Masker(char *text);

typedef struct {
    gboolean indented; /* one member on each line; otherwise there is no space at all */
    Masker *mask;      /* optional: for each string and number. A masked number becomes a string. */
} JsonStyle;

/* Appends one JSON value, with all that is not printable escaped. Numbers keep their text, and
 * members their order. FALSE if `text` is not JSON or is nested too deep. */
gboolean json_append(GString *out, Bytes text, JsonStyle style);

/* Appends, with its quotes, valid UTF-8, such as text that has been through escape_append. */
void json_append_string(GString *out, Bytes text);

/* Appends, as a JSON value, the text that a Decoder gave with this kind. */
void json_append_decoded(GString *out, TypedKind kind, Bytes text);
