/* The expressions of a scheme. A field or `let` is one node, shared by every use of its name. */
#pragma once

#include "keys/language/expr/pattern.h"
#include "keys/language/expr/shape.h"
#include "keys/language/expr/value.h"

typedef struct Expr Expr;
typedef struct Function Function;

typedef enum {
    EXPR_CONSTANT,
    EXPR_FIELD,
    EXPR_COUNTER, /* the i of a splits statement */
    EXPR_CALL,    /* a function or an operator */
} ExprKind;

struct Expr {
    ExprKind kind;
    const char *name; /* of a field, of MAX and MIN, or of the `let` that defines a call */
    int field;
    const Function *function;
    const Expr **args;
    guint arg_count;
    Pattern *pattern; /* of a call to fmt */

    Value domain; /* the type, and bounds that always hold; exact for a constant */
    Shape shape;
    guint32 fields;      /* the fields that it reads, one bit each */
    gboolean has_choice; /* it reads an any() or a counter */
    gboolean reversible; /* a field can be read back from its value, unlike from a hash */
    guint size;          /* nodes, counting a shared one each time that it is used */
};

/* One use of a function, with the values of its arguments. */
typedef struct {
    const Expr *expr;
    const Value *args;
    GTimeZone *zone;
    GStringChunk *arena; /* holds text results */
    GError **error;      /* only the first failure is kept */
} Call;

/* A row of the table in keys/language/functions/. */
struct Function {
    const char *name;
    /* A letter per argument: n is a number and s is text; in upper case, a constant. */
    const char *parameters;
    guint required;
    gboolean repeats; /* the last parameter, any number of times */
    ValueType result;
    gboolean is_separator; /* it gives one byte, or none where the key ends */
    gboolean is_optional;  /* it gives no bytes if its field is NULL */
    gboolean is_varint;    /* its last byte marks its end, and it keeps no order */
    int precedence;        /* of a binary operator; the highest is applied first */

    Value (*apply)(const Call *call); /* when every argument is exact */
    Value (*bound)(const Call *call); /* when not; without it, the result is unknown */
    Shape (*shape)(const Expr *call); /* for a text result */
    /* Optional: further checks of the arguments, and whether match.c can undo the call. */
    gboolean (*prepare)(Expr *call, GError **error);
    gboolean (*reversible)(const Expr *call);
};

gboolean expr_is_constant(const Expr *expr);
/* Whether `expr` is a call to the function or operator of this name. */
gboolean expr_calls(const Expr *expr, const char *name);
/* Whether it, or any part of it, is such a call. */
gboolean expr_uses(const Expr *expr, const char *name);
gboolean expr_is_separator(const Expr *expr);
gboolean expr_is_varint(const Expr *expr);
/* Whether it is a varint, also in hex or inverted, and so needs no separator after it. */
gboolean expr_marks_its_end(const Expr *expr);
gboolean expr_contains(const Expr *expr, const Expr *part);
/* The constant second argument of a call such as dec(n,3); 0 if there is none. */
gsize expr_width(const Expr *call);

/* These add a node to `nodes`, which owns it and frees it with expr_free. */
Expr *expr_new_constant(GPtrArray *nodes, Value value);
Expr *expr_new_counter(GPtrArray *nodes, const char *name);
Expr *expr_new_field(GPtrArray *nodes, const char *name, int field, Value domain, Shape shape);
/* A node for a call, with nothing checked. Use function_new_call. */
Expr *expr_new_call(GPtrArray *nodes, const Function *function, const Expr *const *args,
                    guint arg_count);

void expr_free(gpointer expr);
