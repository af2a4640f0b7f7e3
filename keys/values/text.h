/* The types text, bytes, hex and uuid, and tests for whether bytes are text. */
#pragma once

#include "keys/values/codec.h"

Decoder text_decode, escaped_decode, hex_decode, uuid_decode;
Encoder text_encode, hex_encode, uuid_encode;
Recognizer uuid_recognize;

/* Any valid UTF-8, with control characters and zero bytes too. */
gboolean text_is_utf8(Bytes bytes);
/* UTF-8 with no control characters. */
gboolean text_is_one_line(Bytes bytes);
/* The same, but tabs and line ends are allowed. */
gboolean text_is_readable(Bytes bytes);
/* Only ASCII letters, digits and the marks that join them. Few binary numbers are like this. */
gboolean text_is_words(Bytes bytes);
/* Two or more printable ASCII characters in UTF-16, in either byte order. */
gboolean text_is_utf16(Bytes bytes);
