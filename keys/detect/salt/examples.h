/* The few keys on which every formula is tried. The others are kept to check the result. */
#pragma once

#include "keys/detect/layout/layout.h"
#include "keys/detect/salt/salt_style.h"
#include "keys/language/scheme.h"

enum {
    MOST_EXAMPLES = 48
};

typedef struct {
    const KeyLayout *layout; /* which has a salt */
    SaltStyle style;
    guint count;
    Bytes salt_text[MOST_EXAMPLES];
    gint64 salt[MOST_EXAMPLES]; /* if the style is a number's */
    Record record[MOST_EXAMPLES];
    GString *fields; /* the statements that the records belong to */
    GStringChunk *arena;
} Examples;

/* It borrows the layout. The caller owns the result, which may have no example in it. */
Examples *examples_new(const KeyLayout *layout, const SaltStyle *style);
void examples_free(Examples *examples);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Examples, examples_free)

/* One for each example. */
typedef struct {
    gint64 of[MOST_EXAMPLES];
} Numbers;

/* Something that a salt may be computed from, with its value for each example. */
typedef struct {
    const char *text;   /* its expression */
    const char *number; /* an expression for it as a number, if it is decimal */
    guint32 fields;     /* that it reads, one bit each */
    Bytes of[MOST_EXAMPLES];
} Input;

/* Computes an expression, which gives text or a number. FALSE if it fails for an example. What the
 * input points to lives in `arena`. */
gboolean examples_evaluate(const Examples *examples, const char *expression, GStringChunk *arena,
                           Input *input);

/* FALSE unless it is a decimal number for every example. */
gboolean examples_as_numbers(const Examples *examples, const Input *input, Numbers *numbers);

/* The layout's scheme with no salt, and a key of the layout for that scheme. The caller owns the
 * scheme, which is NULL if the layout is too large for the language. */
Scheme *examples_scheme_without_salt(const KeyLayout *layout);
Bytes examples_key_without_salt(const KeyLayout *layout, guint key, GStringChunk *arena);

/* As g_strdup_printf, into an arena. */
const char *arena_printf(GStringChunk *arena, const char *format, ...) G_GNUC_PRINTF(2, 3);
