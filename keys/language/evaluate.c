#include "keys/language/evaluate.h"

#include "keys/language/expr/function.h"

static const Binding *binding_of(const Evaluator *evaluator, const Expr *expr)
{
    for (guint i = 0; i < evaluator->binding_count; i++)
        if (evaluator->bindings[i].expr == expr)
            return &evaluator->bindings[i];
    return NULL;
}

static Value field_value(const Evaluator *evaluator, const Expr *field)
{
    if (evaluator->record->nulls & field->fields && field->domain.type == VALUE_TEXT)
        return value_text(bytes_of(""));
    const Value *given = record_get(evaluator->record, field->field);
    Value value = given ? *given : field->domain;
    if (evaluator->exact_times && evaluator->scheme->fields[field->field].type == FIELD_TIME &&
        !value.first.length)
        value.first = (Bytes){"\0\0\0\0", 4};
    return value;
}

Value evaluate(const Evaluator *evaluator, const Expr *expr)
{
    const Binding *binding = binding_of(evaluator, expr);
    if (binding)
        return value_number(binding->number);
    if (expr->kind == EXPR_FIELD)
        return field_value(evaluator, expr);
    if (expr->kind != EXPR_CALL || expr_is_constant(expr))
        return expr->domain;
    if (expr->function->is_optional && expr->fields & evaluator->record->nulls)
        return value_text(bytes_of(""));
    if (expr->function->is_optional && expr->fields & ~evaluator->record->known)
        return value_unknown(VALUE_TEXT);

    Value *args = g_newa(Value, expr->arg_count);
    for (guint i = 0; i < expr->arg_count; i++)
        args[i] = evaluate(evaluator, expr->args[i]);
    return function_call(
        &(Call){expr, args, evaluator->scheme->zone, evaluator->arena, evaluator->error});
}

Value evaluate_for(const Scheme *scheme, const Record *record, const Expr *expr,
                   GStringChunk *arena)
{
    return evaluate(&(Evaluator){.scheme = scheme, .record = record, .arena = arena}, expr);
}

static gboolean bind_choices(Evaluator *evaluator, const Expr *expr, guint64 *combinations)
{
    if (expr_calls(expr, "any") && !binding_of(evaluator, expr)) {
        guint64 count = value_count(&expr->domain);
        if (count > EVALUATOR_MAX_CHOICES / *combinations ||
            evaluator->binding_count == EVALUATOR_MAX_BINDINGS)
            return FALSE;
        *combinations *= count;
        evaluator->bindings[evaluator->binding_count++] = (Binding){expr, 0};
    }
    for (guint i = 0; i < expr->arg_count; i++)
        if (expr->args[i]->has_choice && !bind_choices(evaluator, expr->args[i], combinations))
            return FALSE;
    return TRUE;
}

gboolean evaluator_first_choice(Evaluator *evaluator, const Expr *expr)
{
    guint64 combinations = 1;
    evaluator->binding_count = 0;
    if (bind_choices(evaluator, expr, &combinations))
        return TRUE;
    evaluator->binding_count = 0;
    return FALSE;
}

gboolean evaluator_next_choice(Evaluator *evaluator)
{
    for (guint i = evaluator->binding_count; i > 0; i--) {
        Binding *binding = &evaluator->bindings[i - 1];
        if (binding->number++ < binding->expr->domain.high)
            return TRUE;
        binding->number = 0;
    }
    return FALSE;
}
