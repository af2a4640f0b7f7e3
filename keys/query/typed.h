/* Text as people type and paste it. */
#pragma once

#include <glib.h>

/* Full-width forms become ASCII, every dash a hyphen and every run of spaces one space. Invisible
 * marks are removed. The caller frees the result. */
char *typed_normalise(const char *text);

/* The length of the sign that `text` begins with: one of = < > or its full-width form, ≤, ≥ or ≠. 0
 * if there is none, or if it is the bracket of a text such as <none>. */
gsize typed_sign_length(const char *text);

/* A condition such as dur＞＝60, in its parts. The caller frees `name` and `sign`. */
typedef struct {
    char *name;        /* as it was typed */
    char *sign;        /* all the signs in a row, in ASCII, with a ! or a ~ before them */
    const char *value; /* in the word */
} TypedCondition;
void typed_condition_clear(TypedCondition *condition);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TypedCondition, typed_condition_clear)

/* Splits a word at its first sign. With no sign, all of it is the name. */
TypedCondition typed_condition(const char *word);
gboolean typed_has_sign(const char *word);

/* Splits at spaces. Quotes, at the start of a word or after a sign, keep spaces in it. A
 * backslash is an ordinary character, so that keys can be pasted. The caller owns the words. */
GStrv typed_words(const char *line);

/* The digits of a phone number. Spaces and punctuation are removed, and so is a leading + or 00
 * with `country`, which may be NULL. Any other + becomes 00. The caller frees the result. */
char *typed_phone(const char *text, const char *country, GError **error);

/* A pattern for such text, in any letter case. It is compiled at its first use and kept in
 * `*compiled`, which must be static. Any thread may call this. */
const GRegex *typed_regex(GRegex **compiled, const char *pattern);
