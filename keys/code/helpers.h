/* What the code may use besides the scheme's own functions. A file gets only those that it names.
 */
#pragma once

#include "keys/code/program.h"

typedef struct {
    const char *name;      /* that the code uses */
    const char *statement; /* that imports it */
    guint group;           /* an empty line stands between two groups */
    const char *library;   /* that has it; NULL for the language's own */
} Import;

/* Each is in the order of the file, and ends with a NULL name. */
extern const Import JAVA_IMPORTS[], PYTHON_IMPORTS[];
extern const Definition JAVA_KEY_HELPERS[], PYTHON_KEY_HELPERS[];
extern const Definition JAVA_SCAN_HELPERS[], PYTHON_SCAN_HELPERS[];
