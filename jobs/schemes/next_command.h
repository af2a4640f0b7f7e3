/* The command that comes next after a diagnosis, ready to paste into a shell. */
#pragma once

#include "jobs/core/context.h"

#define CHECK_NEXT_COMMAND "next-command"

/* Appends a space and the word, in quotes if a shell needs them. */
void command_append_word(GString *line, const char *word);
/* Appends each value of an option as it was typed; nothing if it was not given. */
void command_append_option(GString *line, const Request *request, const char *name);

/* "rowscope NAME" with the user's own way to the cluster and the table, and with `scheme` or, if
 * that is NULL, the user's own -s. A header names only where its secret is kept. The caller frees
 * the line. */
GString *next_command(const Context *context, const char *name, const char *scheme);

/* Whether a key of the context's sample has the scheme's layout and another salt. */
gboolean sample_has_wrong_salt(const Context *context, const Scheme *scheme);

/* These give a sentence that ends in the command, which the caller frees; or NULL where it would
 * not work, as on Phoenix's tables, on a recording or with a guessed salt. */

/* For a key that makes a hot spot. */
char *next_command_for_key(const Context *context);
/* For rows under a wrong salt. `scheme` names the right one; NULL is the context's. */
char *next_command_for_salts(const Context *context, const char *scheme);
