/* Reads the words, expressions and templates on one line of a scheme.  */
#pragma once

#include "keys/language/scheme.h"

typedef struct {
    Scheme *scheme;
    GHashTable *names;    /* field, let or counter -> Expr */
    GHashTable *settings; /* let name -> gint64, each removed once it is used */
    const char *origin;
    guint line_number;
    const char *line;
    const char *at;
    guint depth;
    GError *error; /* the first mistake, with its place and a caret */
} Parser;

/* Reports a mistake at `place` in the line. Returns FALSE. */
gboolean parser_fail(Parser *parser, const char *place, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Gives an expression a name, which must be new. */
gboolean parser_define(Parser *parser, const char *place, const char *name, const Expr *expr);

/* Whether a name in back quotes may have this character. */
gboolean parser_allows_in_name(gunichar character);

/* Skips spaces and returns what follows. */
const char *parser_peek(Parser *parser);
gboolean parser_accept(Parser *parser, const char *text);
gboolean parser_expect(Parser *parser, const char *text);

/* These return NULL or FALSE after a mistake. The scheme owns the results. */
const char *parser_name(Parser *parser, const char *what);
const char *parser_word(Parser *parser, const char *what);
const Expr *parser_expression(Parser *parser);
gboolean parser_constant(Parser *parser, gint64 *number);
/* FIRST..LAST, both constant. */
gboolean parser_range(Parser *parser, gint64 *first, gint64 *last);
/* The rest of the line, as it is; it must be printable. */
const char *parser_rest(Parser *parser, const char *what);

/* Literal text with {EXPR} parts, up to `end`, or to the first space outside braces if NULL. */
const Expr *parser_template(Parser *parser, const char *end);
