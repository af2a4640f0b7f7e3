/* Fields as the parameters of a function of the code. Each set of fields has a bit for each. */
#pragma once

#include "keys/code/program.h"

/* Gives the fields of the key their names, before any other variable has one. */
void fields_take_names(Program *program);

/* The fields that the caller may give as NULL: an empty string, or no number. */
guint32 fields_nullable(const Scheme *scheme);

/* The fields with their types, and as arguments, with commas between them. They and those below
 * take from Program.nullable which fields may be NULL. */
const char *fields_parameters(Program *program, guint32 fields);
const char *fields_arguments(Program *program, guint32 fields);
/* Sentences on what the parameters mean, each after a space. */
const char *fields_describe(Program *program, guint32 fields);

/* Writes the statements that refuse what rowscope would, and binds the fields. */
void fields_check(Program *program, guint32 fields);
/* The same for one number, which is not bound. */
void fields_check_number(Program *program, const char *name, const Value *range);
