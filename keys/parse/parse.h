/* From the text of a scheme file to a finished scheme. */
#pragma once

#include "keys/language/scheme.h"

/* Parses `text`; `origin` is the file name for messages and gives the scheme its name.
 * `settings` is a NULL-terminated list of NAME=N, or NULL. The caller owns a reference. */
Scheme *scheme_parse(const char *origin, Bytes text, const char *const *settings, GError **error);
