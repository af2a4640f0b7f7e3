/* Puts a source file together. */
#pragma once

#include "keys/code/program.h"

/* The program's functions, with the imports, constants and helpers that they use. `class_name` is
 * for Java, and may have a package. Fails if the file needs that name for another class. The caller
 * frees the text. */
char *file_assemble(Program *program, const char *class_name, GError **error);
