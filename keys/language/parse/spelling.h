/* How to write names and bytes in a scheme file, for the code that makes one. */
#pragma once

#include "base/bytes.h"

/* Whether a name in back quotes may have this character. */
gboolean spelling_allows_in_name(gunichar character);

/* A name for a field that is as close to `wanted` as can be, in back quotes if it needs them.
 * `taken` is a set of names, which owns them; the new one is added. The caller frees the result. */
char *spelling_of_new_name(const char *wanted, GHashTable *taken);
/* Takes a name, and keeps it for the first field that wants exactly this one. */
void spelling_reserve(GHashTable *taken, char *name);

/* As literal text in a template or a column's name, with no space in it. */
void spelling_append_word(GString *out, Bytes bytes);
