/* Computes expressions from the fields of a record. */
#pragma once

#include "keys/language/scheme.h"

enum {
    EVALUATOR_MAX_BINDINGS = 16,
    EVALUATOR_MAX_CHOICES = 4096, /* the most values that are ever tried one by one */
};

/* A number assumed for one node, in place of computing it. */
typedef struct {
    const Expr *expr;
    gint64 number;
} Binding;

/* Start one as {.scheme, .record, .arena}, and optionally .error. */
typedef struct {
    const Scheme *scheme;
    const Record *record;
    GStringChunk *arena;  /* holds text results */
    GError **error;       /* receives the first failure, whose result is unknown */
    gboolean exact_times; /* a time with no nanoseconds has 0, and not any number of them */
    Binding bindings[EVALUATOR_MAX_BINDINGS];
    guint binding_count;
} Evaluator;

Value evaluate(const Evaluator *evaluator, const Expr *expr);
/* The same with no bindings. A text result lives in `arena`. */
Value evaluate_for(const Scheme *scheme, const Record *record, const Expr *expr,
                   GStringChunk *arena);

/* Binds every any() in `expr` to its first choice, in an evaluator without other bindings. FALSE,
 * with nothing bound, if there are too many combinations to try. */
gboolean evaluator_first_choice(Evaluator *evaluator, const Expr *expr);
/* Moves to the next combination. FALSE after the last. */
gboolean evaluator_next_choice(Evaluator *evaluator);
