/* How each function of the scheme language is written in Java and in Python. */
#pragma once

#include "keys/code/program.h"

typedef enum {
    GIVES_LONG,
    GIVES_INT,
    GIVES_INT_OF_INTS, /* an int if every argument is one, and otherwise a long */
    GIVES_STRING,
    GIVES_BYTES,
} Gives;

typedef struct {
    const char *function;
    /* A letter for each argument, and * if the last repeats. s is a string and b is bytes. n is any
     * number, and in Java i is an int, l a long, and w a long unless the next argument is one. */
    const char *parameters;
    gboolean (*applies)(const Fragment *args); /* NULL if it always does */
    Gives gives;
    /* $1 is the first argument, #1 the same in the brackets that it needs there, and $* all. */
    const char *java, *python;
} Rule;

/* The first rule that applies to these arguments; NULL if there is none. */
const Rule *rules_find(const char *function, const Fragment *args, guint count);
