#include "keys/language/expr/function.h"

#include <string.h>

#include "base/error.h"
#include "base/format.h"

/* Limits the time and the stack that evaluation takes, however the lets are nested. */
enum {
    MAX_SIZE = 1000
};

static gboolean check_argument(const Function *function, guint index, const Expr *arg,
                               GError **error)
{
    char kind = function->parameters[MIN(index, strlen(function->parameters) - 1)];
    const char *problem = NULL;
    if (g_ascii_tolower(kind) == 'n' && arg->domain.type != VALUE_NUMBER)
        problem = "a number, not text; int() converts";
    else if (g_ascii_tolower(kind) == 's' && arg->domain.type != VALUE_TEXT)
        problem = "text, not a number; dec(), be() and fmt() convert";
    else if (g_ascii_isupper(kind) && !expr_is_constant(arg))
        problem = "a constant";
    return !problem ||
           user_fail(error, "argument %u of %s must be %s", index + 1, function->name, problem);
}

static gboolean check_count(const Function *function, guint count, GError **error)
{
    gsize most = function->repeats ? FUNCTION_MAX_ARGS : strlen(function->parameters);
    if (count > most)
        return user_fail(error, "%s takes at most %zu %s, not %u", function->name, most,
                         plural((double)most, "argument", "arguments"), count);
    return count >= function->required || user_fail(error, "%s needs %u arguments, not %u",
                                                    function->name, function->required, count);
}

Expr *function_new_call(GPtrArray *nodes, const Function *function, const Expr *const *args,
                        guint arg_count, GTimeZone *zone, GStringChunk *arena, GError **error)
{
    if (!check_count(function, arg_count, error))
        return NULL;
    Expr *expr = expr_new_call(nodes, function, args, arg_count);
    Value domains[FUNCTION_MAX_ARGS];
    for (guint i = 0; i < arg_count; i++) {
        if (!check_argument(function, i, args[i], error))
            return NULL;
        domains[i] = args[i]->domain;
    }
    if (expr->size > MAX_SIZE) {
        user_fail(error, "the expression has more than %d parts", MAX_SIZE);
        return NULL;
    }
    if (function->prepare && !function->prepare(expr, error))
        return NULL;

    GError *failure = NULL;
    expr->domain = function_call(&(Call){expr, domains, zone, arena, &failure});
    if (!call_succeeded(&failure, error))
        return NULL;
    if (function->result == VALUE_TEXT)
        expr->shape =
            expr_is_constant(expr) ? shape_of_text(expr->domain.first) : function->shape(expr);
    expr->reversible = function->reversible && function->reversible(expr);
    return expr;
}

Value function_call(const Call *call)
{
    const Function *function = call->expr->function;
    for (guint i = 0; i < call->expr->arg_count; i++)
        if (!value_is_exact(&call->args[i]))
            return function->bound ? function->bound(call) : value_unknown(function->result);
    return function->apply(call);
}

Value function_fail(const Call *call, const char *format, ...)
{
    if (call->error && !*call->error) {
        va_list arguments;
        va_start(arguments, format);
        *call->error = g_error_new_valist(USER_ERROR, USER_ERROR_INVALID, format, arguments);
        va_end(arguments);
    }
    return value_unknown(call->expr->function->result);
}

Value function_at_both_ends(const Call *call)
{
    Value ends[2];
    for (guint end = 0; end < 2; end++) {
        Value args[FUNCTION_MAX_ARGS];
        for (guint i = 0; i < call->expr->arg_count; i++) {
            const Value *arg = &call->args[i];
            if (arg->type == VALUE_NUMBER)
                args[i] = value_number(end ? arg->high : arg->low);
            else if (arg->bounded)
                args[i] = value_text(end ? arg->last : arg->first);
            else
                return value_unknown(VALUE_TEXT);
        }
        Call exact = {call->expr, args, call->zone, call->arena, NULL};
        ends[end] = call->expr->function->apply(&exact);
    }
    if (!ends[0].bounded || !ends[1].bounded || ends[0].first.length != ends[1].first.length ||
        bytes_compare(ends[0].first, ends[1].first) > 0)
        return value_unknown(VALUE_TEXT);
    ends[0].last = ends[1].first;
    return ends[0];
}

gboolean function_check_width(const Expr *call, gint64 least, gint64 most, GError **error)
{
    gint64 given = call->arg_count > 1 ? call->args[1]->domain.low : least;
    return (given >= least && given <= most) ||
           user_fail(error, "the width in %s() must be from %d to %d", call->function->name,
                     (int)least, (int)most);
}

Value function_any_int(const Call *call G_GNUC_UNUSED)
{
    return value_range(G_MININT32, G_MAXINT32);
}

Shape function_shape_of_width(const Expr *call)
{
    return shape_new(expr_width(call), expr_width(call), NULL);
}

gboolean function_prepare_binary(Expr *call, GError **error)
{
    return function_check_width(call, 1, 8, error);
}

gboolean function_has_one_input(const Expr *call)
{
    guint inputs = 0;
    for (guint i = 0; i < call->arg_count; i++) {
        if (call->args[i]->reversible)
            inputs++;
        else if (!expr_is_constant(call->args[i]))
            return FALSE;
    }
    return inputs == 1;
}
