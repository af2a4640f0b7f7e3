/* Writes the statements of a scheme file, as the parser reads them. */
#pragma once

#include "keys/language/scheme.h"

/* In back quotes if it needs them. */
void scheme_text_append_name(GString *out, const char *name);
/* With its lets written out. */
void scheme_text_append_expr(GString *out, const Expr *expr);
/* A `splits at` statement. `keys` is an array of Bytes. */
void scheme_text_append_splits(GString *out, const GArray *keys);
/* An `index` statement. It names no table, since an old index points to old keys. */
void scheme_text_append_index(GString *out, const Scheme *scheme, const Index *index);

/* What a scheme says apart from its key, and in `present_key` how it makes its key. */
typedef struct {
    GString *fields;         /* the zone and the fields */
    GString *cells;          /* the columns, and all else that does not depend on the key */
    GString *present_key;    /* the lets and the key, with the values of --set */
    GString *present_splits; /* may be empty */
} SchemeText;

/* Comments, `table` and `index` statements are left out. The caller clears the result. */
SchemeText scheme_text_divide(const Scheme *scheme);
void scheme_text_clear(SchemeText *text);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SchemeText, scheme_text_clear)
