/* From an expression of the scheme to one of the code. */
#pragma once

#include "keys/code/program.h"

/* The fields that it reads must be bound. Each let in it is first given a variable. After a part
 * that cannot be written, the program has an error. */
Fragment expression_write(Program *program, const Expr *expr);
/* The same, as bytes. */
const char *expression_bytes(Program *program, const Expr *expr);

/* A call to the function that has this name in rules.c. */
Fragment expression_call(Program *program, const char *function, const Fragment *args, guint count);
/* The texts one after another. */
Fragment expression_join(Program *program, const Fragment *parts, guint count);
const char *expression_as_bytes(Program *program, Fragment text);
/* In brackets, if it holds together less tightly than `level`. */
const char *expression_operand(Program *program, const char *text, int level);
