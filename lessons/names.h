/* The named values of a lesson. All of them are text. */
#pragma once

#include <glib.h>

/* The name of the trainee's answer. */
#define NAMES_GIVEN "given"

/* A table from name to value. The caller owns it. */
GHashTable *names_new(void);
void names_set(GHashTable *names, const char *name, const char *value);

/* Replaces each $name and ${name}, and $$ by a dollar. The caller frees the result. */
char *names_expand(GHashTable *names, const char *text, GError **error);
/* The same for each word, so that a value with spaces stays one word. The caller owns them. */
GStrv names_expand_words(GHashTable *names, const char *text, GError **error);

/* The names in a step's head, whose words are NAME or NAME=COLUMN. The caller owns them. */
GStrv names_in(const char *head);
/* The column of each of those: NAME itself, if the word gives none. The caller owns them. */
GStrv names_columns_in(const char *head);
/* Checks those names, and sets each to "". */
gboolean names_declare(GHashTable *names, const char *head, GError **error);
/* Removes those names. */
void names_forget(GHashTable *names, const char *head);
