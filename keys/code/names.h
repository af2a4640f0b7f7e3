/* The names of a scheme, as names in Java and Python. */
#pragma once

#include "keys/code/syntax.h"

/* In ASCII and in the language's usual case. It is no keyword, and no name that the code needs for
 * something else. The caller frees it. */
char *names_convert(CodeLanguage language, const char *name, gboolean is_constant);

/* Fails unless it is the name of a Java class, with or without its package. */
gboolean names_check_class(const char *name, GError **error);
