/* Calling a function or an operator, and what their implementations share. */
#pragma once

#include "keys/language/expr/expr.h"

enum {
    FUNCTION_MAX_ARGS = 64
};

/* The first members of a Function that gives a number, and of one that gives text. */
#define FUNCTION_TO_NUMBER(text, kinds, least)                                                     \
    .name = (text), .parameters = (kinds), .required = (least)
#define FUNCTION_TO_TEXT(text, kinds, least, shape_of)                                             \
    .name = (text), .parameters = (kinds), .required = (least), .result = VALUE_TEXT,              \
    .shape = (shape_of)

/* Checks the arguments against the function, and adds a node for the call to `nodes`, which owns
 * it. Constants are computed now, into `arena`. */
Expr *function_new_call(GPtrArray *nodes, const Function *function, const Expr *const *args,
                        guint arg_count, GTimeZone *zone, GStringChunk *arena, GError **error);

Value function_call(const Call *call);

/* The first argument, which is an exact text. */
static inline Bytes call_text(const Call *call)
{
    return call->args[0].first;
}

/* Records why the call has no value, and returns an unknown one. */
Value function_fail(const Call *call, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* For Function.bound, where a text function keeps the order of its arguments: its results for their
 * lowest and their highest values. */
Value function_at_both_ends(const Call *call);

/* For Function.prepare: checks the width that expr_width gives. */
gboolean function_check_width(const Expr *call, gint64 least, gint64 most, GError **error);

/* The same for a number that is written in 1 to 8 bytes. */
gboolean function_prepare_binary(Expr *call, GError **error);
/* For Function.shape: any bytes, as many as expr_width gives. */
Shape function_shape_of_width(const Expr *call);
/* For Function.bound: the range of Java's int. */
Value function_any_int(const Call *call);
/* For Function.reversible: whether one argument is reversible and the rest are constant. */
gboolean function_has_one_input(const Expr *call);
