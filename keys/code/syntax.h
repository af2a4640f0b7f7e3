/* Reads and lays out the text of Java or Python that this folder writes. */
#pragma once

#include "base/bytes.h"

typedef enum {
    CODE_JAVA,
    CODE_PYTHON
} CodeLanguage;

/* How tightly an expression holds together. The scheme's operators have the levels 1 to 6. */
enum {
    LEVEL_CONDITIONAL = -3,
    LEVEL_SUM = 5,
    LEVEL_UNARY = 7,
    LEVEL_PRIMARY = 8,
};

/* The level of the loosest operator that is outside all brackets. */
int syntax_level(const char *expression);

/* Adds each name that the code uses to a set that owns its strings. A name that is called is added
 * with "(" after it too. Members, literals and comments are left out. */
void syntax_collect_names(CodeLanguage language, const char *code, GHashTable *names);

/* Appends a statement, on several lines if it is long. */
void syntax_append_statement(GString *out, CodeLanguage language, guint indent, const char *text);
/* Appends any text as line comments. It cannot end the comment or instruct a tool. */
void syntax_append_comment(GString *out, CodeLanguage language, guint indent, const char *text);
/* Appends prose of this folder's own as a Javadoc comment or a docstring. */
void syntax_append_doc(GString *out, CodeLanguage language, guint indent, const char *text);

/* These literals are ASCII. `text` must be UTF-8, and may hold zero bytes. */
void syntax_append_text(GString *out, CodeLanguage language, Bytes text);
void syntax_append_bytes(GString *out, CodeLanguage language, Bytes bytes);
gboolean syntax_is_text(Bytes bytes);
