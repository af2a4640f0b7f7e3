/* Which type each column has. */
#pragma once

#include "keys/values/types.h"

/* One column, or all whose names begin alike. A family is the prefix "f:". */
typedef struct {
    Bytes name;
    gboolean is_prefix;
} ColumnPattern;

/* Reads f:q, f:prefix*, a family, or * for all columns, with \xNN escapes, into `arena`. */
gboolean column_pattern_parse(const char *text, GStringChunk *arena, ColumnPattern *pattern,
                              GError **error);
/* Writes it so that it reads back as one word, on a command line or in a scheme. */
void column_pattern_append(GString *out, ColumnPattern pattern);
gboolean column_pattern_equal(ColumnPattern a, ColumnPattern b);
gboolean column_pattern_matches(ColumnPattern pattern, Bytes column);

/* Who chose a type. The user overrules a scheme, and a scheme overrules a guess. */
typedef enum {
    CHOSEN_BY_GUESS,
    CHOSEN_BY_SCHEME,
    CHOSEN_BY_USER
} ChosenBy;

typedef struct {
    ColumnPattern pattern;
    CellType type;
    ChosenBy by;
    gboolean is_guess; /* a cell that does not look like the type stays bytes */
} TypeChoice;

/* After a type in a scheme, it says that the type is a guess. */
#define GUESS_MARK "?"

/* Sets `type` and `is_guess` from a word such as long or bool?. */
gboolean type_choice_parse_type(TypeChoice *choice, const char *word, GError **error);

typedef struct {
    GPtrArray *items;    /* of TypeChoice, in the order in which they were added */
    GHashTable *by_name; /* Bytes -> the choice that decides among those for that one column */
    GPtrArray *prefixes; /* the other choices; the first that matches a column decides */
    GStringChunk *arena;
} TypeChoices;

TypeChoices *type_choices_new(void);
void type_choices_free(TypeChoices *choices);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TypeChoices, type_choices_free)

/* Copies the choice. If two have the same `by`, a column's own name overrules a prefix, and a
 * longer prefix overrules a shorter one. If they are equal in that too, the later one decides. */
void type_choices_add(TypeChoices *choices, const TypeChoice *choice);

/* The choices own the result. NULL if none matches. */
const TypeChoice *type_choices_find(const TypeChoices *choices, Bytes column);

/* Whether the column's type is a guess, and this value does not look like it. */
gboolean type_choices_doubt(const TypeChoices *choices, Bytes column, Bytes value);
