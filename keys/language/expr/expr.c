#include "keys/language/expr/expr.h"

#include <string.h>

gboolean expr_is_constant(const Expr *expr)
{
    return !expr->fields && !expr->has_choice;
}

gboolean expr_calls(const Expr *expr, const char *name)
{
    return expr->kind == EXPR_CALL && strcmp(expr->function->name, name) == 0;
}

gboolean expr_uses(const Expr *expr, const char *name)
{
    for (guint i = 0; i < expr->arg_count; i++)
        if (expr_uses(expr->args[i], name))
            return TRUE;
    return expr_calls(expr, name);
}

gboolean expr_is_separator(const Expr *expr)
{
    return expr->kind == EXPR_CALL && expr->function->is_separator;
}

gboolean expr_is_varint(const Expr *expr)
{
    return expr->kind == EXPR_CALL && expr->function->is_varint;
}

gboolean expr_marks_its_end(const Expr *expr)
{
    while (expr_calls(expr, "hex") || expr_calls(expr, "invert"))
        expr = expr->args[0];
    return expr_is_varint(expr);
}

gboolean expr_contains(const Expr *expr, const Expr *part)
{
    for (guint i = 0; i < expr->arg_count; i++)
        if (expr_contains(expr->args[i], part))
            return TRUE;
    return expr == part;
}

gsize expr_width(const Expr *call)
{
    return call->arg_count > 1 ? (gsize)call->args[1]->domain.low : 0;
}

static Expr *add_node(GPtrArray *nodes, ExprKind kind, Value domain)
{
    Expr *expr = g_new(Expr, 1);
    *expr = (Expr){.kind = kind, .domain = domain, .size = 1};
    g_ptr_array_add(nodes, expr);
    return expr;
}

Expr *expr_new_constant(GPtrArray *nodes, Value value)
{
    Expr *expr = add_node(nodes, EXPR_CONSTANT, value);
    expr->shape = shape_of_text(value.first);
    return expr;
}

Expr *expr_new_counter(GPtrArray *nodes, const char *name)
{
    Expr *expr = add_node(nodes, EXPR_COUNTER, value_unknown(VALUE_NUMBER));
    expr->name = name;
    expr->has_choice = TRUE;
    return expr;
}

Expr *expr_new_field(GPtrArray *nodes, const char *name, int field, Value domain, Shape shape)
{
    Expr *expr = add_node(nodes, EXPR_FIELD, domain);
    expr->name = name;
    expr->field = field;
    expr->fields = 1U << field;
    expr->shape = shape;
    expr->reversible = TRUE;
    return expr;
}

Expr *expr_new_call(GPtrArray *nodes, const Function *function, const Expr *const *args,
                    guint arg_count)
{
    Expr *expr = add_node(nodes, EXPR_CALL, value_unknown(function->result));
    expr->function = function;
    expr->args = g_memdup2(args, arg_count * sizeof(const Expr *));
    expr->arg_count = arg_count;
    expr->has_choice = expr_calls(expr, "any");
    for (guint i = 0; i < arg_count; i++) {
        expr->fields |= args[i]->fields;
        expr->has_choice |= args[i]->has_choice;
        expr->size += args[i]->size;
    }
    return expr;
}

void expr_free(gpointer expr)
{
    Expr *self = expr;
    g_free(self->args);
    g_free(self->pattern);
    g_free(self);
}
