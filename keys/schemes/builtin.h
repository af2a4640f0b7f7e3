/* The built-in schemes, which are ordinary scheme files compiled into the program. */
#pragma once

#include "keys/language/scheme.h"

/* The default comes first, and the rest follow by name. The caller owns the names. */
GStrv builtin_scheme_names(void);

/* The text of a built-in scheme, or NULL. The caller owns a reference. */
GBytes *builtin_scheme_text(const char *name);

/* Parses a built-in scheme, as scheme_parse does. */
Scheme *builtin_scheme_parse(const char *name, const char *const *settings, GError **error);

#define BUILTIN_SCHEME_DEFAULT "calls"
