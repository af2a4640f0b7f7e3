/* Bytes as text that is safe to show, and back. */
#pragma once

#include "base/bytes.h"

typedef enum {
    ESCAPE_KEY,     /* as HBase prints keys: all but printable ASCII, and backslash, as \xNN */
    ESCAPE_VALUE,   /* the same, except that printable UTF-8 stays */
    ESCAPE_MESSAGE, /* prose that may quote the user: backslashes and newlines stay too */
} EscapeStyle;

void escape_append(GString *out, Bytes bytes, EscapeStyle style);

/* The caller frees the result. */
char *escape(Bytes bytes, EscapeStyle style);

/* An escaped key, without a copy where possible: `key` itself if it needs no escapes, or else the
 * text of `scratch`. A NUL must follow the key. */
const char *escape_key_view(Bytes key, GString *scratch);

/* Whether ESCAPE_KEY leaves this byte as it is. */
gboolean escape_is_plain(char byte);
/* Writes any byte as \xNN. */
void escape_append_byte(GString *out, char byte);
/* As ESCAPE_KEY, but spaces and any of `marks` are escaped too. */
void escape_append_word(GString *out, Bytes bytes, const char *marks);
/* Appends text that is escaped already, and escapes any of `marks` in it too. */
void escape_append_marks(GString *out, const char *text, const char *marks);
/* Reads one \xNN, in either case, from the start of `text`. */
gboolean escape_read_byte(const char *text, char *byte);

/* Undoes ESCAPE_KEY and ESCAPE_VALUE into `arena`. Any other backslash is an error. */
gboolean escape_parse(GStringChunk *arena, const char *text, Bytes *bytes, GError **error);

/* The columns that valid UTF-8 takes on a terminal. */
int escape_width(const char *text);
