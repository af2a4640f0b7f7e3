/* The best formulas that a search has found so far. */
#pragma once

#include "keys/detect/salt/examples.h"

typedef struct {
    char *expression; /* which may use the name buckets */
    gint64 buckets;   /* 0 if it does not */
    gboolean is_text; /* it gives the salt's own bytes, and not a number */
    guint score;      /* how many of the examples it fits */
} Formula;

/* Its expression, with the number of buckets written out. The caller frees it. */
char *formula_text(const Formula *formula);

typedef struct {
    const Examples *examples;
    GArray *best;  /* of Formula; of those that do equally well, the shortest comes first */
    guint64 tried; /* how many formulas were looked at */
} Formulas;

/* It borrows the examples. */
Formulas formulas_new(const Examples *examples);
void formulas_clear(Formulas *formulas);

/* Whether a formula with this score would be kept. */
gboolean formulas_would_keep(const Formulas *formulas, guint score);
/* Takes the expression. */
void formulas_keep(Formulas *formulas, Formula formula);

/* Whether one fits all the examples, and they are enough to end the search. */
gboolean formulas_are_settled(const Formulas *formulas);
