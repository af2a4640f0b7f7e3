/* The built-in schemes, which are ordinary scheme files compiled into the program. */
#pragma once

#include "keys/language/scheme.h"

/* The default comes first, and the rest follow by name. The caller owns the names. */
GStrv catalog_names(void);

/* The text of a built-in scheme, or NULL. The caller owns a reference. */
GBytes *catalog_text(const char *name);

/* Parses a built-in scheme, as scheme_parse does. */
Scheme *catalog_load(const char *name, const char *const *settings, GError **error);

#define CATALOG_DEFAULT "calls"
