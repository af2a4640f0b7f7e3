/* The type json. It is copied token by token, because a library would round its numbers. */
#pragma once

#include "keys/values/codec.h"

enum {
    JSON_MAX_DEPTH = 64
};

Decoder json_decode;
Encoder json_encode;
Recognizer json_recognize;

/* Appends one JSON value, with all that is not printable escaped. Numbers keep their text, and
 * members their order. It has one member on each line if `indented`, and else no space at all.
 * FALSE if `text` is not JSON or is nested too deep. */
gboolean json_append(GString *out, Bytes text, gboolean indented);

/* Takes the JSON string that `text` begins with, if there is one, and puts what it stands for in
 * `string`. */
gboolean json_take_string(Bytes *text, GString *string);

/* Appends, with its quotes, valid UTF-8, such as text that has been through escape_append. */
void json_append_string(GString *out, Bytes text);

/* Appends, as a JSON value, the text that a Decoder gave with this kind. */
void json_append_decoded(GString *out, TypedKind kind, Bytes text);
