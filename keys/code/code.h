/* Java or Python that builds a scheme's keys. docs/change-a-key.md describes it. */
#pragma once

#include "keys/code/syntax.h"
#include "keys/language/scheme.h"

/* One source file, in printable ASCII and line ends. `class_name` is for Java, and may have a
 * package. Fails, naming the part, if the scheme cannot be written. The caller frees the text. */
char *code_write(const Scheme *scheme, CodeLanguage language, const char *class_name,
                 GError **error);
