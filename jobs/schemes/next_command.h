/* The command that comes next after a diagnosis, ready to paste into a shell. */
#pragma once

#include "jobs/core/context.h"

/* Appends a space and the word, in quotes if a shell needs them. */
void command_append_word(GString *line, const char *word);

/* "rowscope NAME" with the user's own way to the cluster, the table and the scheme. A header names
 * only where its secret is kept. The caller frees the line. */
GString *next_command(const Context *context, const char *name);

/* For a key that makes a hot spot: the `design` command. The caller frees it. */
char *next_command_for_key(const Context *context);
/* For rows under a wrong salt: the `copy` command that writes them under the right one. The context
 * needs its scheme. The caller frees it. */
char *next_command_for_salts(const Context *context);
