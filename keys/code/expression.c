#include "keys/code/expression.h"

#include <string.h>

#include "keys/code/rules.h"
#include "keys/code/times.h"
#include "keys/language/expr/function.h"
#include "keys/language/functions/table.h"

const char *expression_operand(Program *program, const char *text, int level)
{
    return syntax_level(text) < level ? program_printf(program, "(%s)", text) : text;
}

static gboolean is_literal(const Fragment *fragment)
{
    return fragment->expr && expr_is_constant(fragment->expr) &&
           (fragment->held == HELD_NUMBER ? fragment->is_int : !fragment->expr->name);
}

const char *expression_as_bytes(Program *program, Fragment text)
{
    if (text.held == HELD_BYTES)
        return text.text;
    if (is_literal(&text))
        return program_bytes(program, text.expr->domain.first);
    return FILL(program, "utf8($1)", "$2.encode()", text.text,
                expression_operand(program, text.text, LEVEL_PRIMARY));
}

static const char *as_long(Program *program, Fragment number)
{
    if (!number.is_int)
        return number.text;
    return FILL(program, is_literal(&number) ? "$1L" : "(long) $2", "$1", number.text,
                expression_operand(program, number.text, LEVEL_UNARY));
}

/* An argument as the letter of Rule.parameters asks for it. */
static const char *convert(Program *program, Fragment arg, char letter)
{
    if (letter == 'b')
        return expression_as_bytes(program, arg);
    if (letter == 's' && arg.held == HELD_BYTES)
        return FILL(program, "new String($1, UTF_8)", "_decode($1)", arg.text);
    if (letter == 'i' && !arg.is_int)
        return FILL(program, "(int) $2", "$1", arg.text,
                    expression_operand(program, arg.text, LEVEL_UNARY));
    return letter == 'l' ? as_long(program, arg) : arg.text;
}

static const char *fill_rule(Program *program, const Rule *rule, const char *const *args,
                             guint count)
{
    const Function *function = function_named(rule->function);
    g_autoptr(GString) text = g_string_new(NULL);
    for (const char *at = program->language == CODE_JAVA ? rule->java : rule->python; *at; at++) {
        if (*at != '$' && *at != '#') {
            g_string_append_c(text, *at);
        } else if (*++at == '*') {
            for (guint i = 0; i < count; i++)
                g_string_append(g_string_append(text, i ? ", " : ""), args[i]);
        } else {
            int index = *at - '1';
            int level = at[1] == '.' || at[1] == '[' ? LEVEL_PRIMARY : LEVEL_UNARY;
            /* An operator groups from the left, so its right side must bind more tightly. */
            if (function && function->precedence)
                level = function->precedence + index;
            g_string_append(text, at[-1] == '#' ? expression_operand(program, args[index], level)
                                                : args[index]);
        }
    }
    return g_string_chunk_insert(program->arena, text->str);
}

Fragment expression_call(Program *program, const char *function, const Fragment *args, guint count)
{
    const Rule *rule = rules_find(function, args, count);
    if (!rule) {
        program_refuse(program, "it has no code for %s()", function);
        return args[0];
    }
    const char *texts[FUNCTION_MAX_ARGS] = {0};
    gboolean all_ints = TRUE;
    for (guint i = 0; i < count; i++) {
        gsize last = strcspn(rule->parameters, "*") - 1;
        texts[i] = convert(program, args[i], rule->parameters[MIN(i, last)]);
        all_ints &= args[i].is_int;
    }
    if (rule->parameters[0] == 'w' && all_ints) {
        guint widened = is_literal(&args[1]) ? 1 : 0;
        texts[widened] = as_long(program, args[widened]);
    }
    Fragment result = {
        .text = fill_rule(program, rule, texts, count),
        .is_int = rule->gives == GIVES_INT || (rule->gives == GIVES_INT_OF_INTS && all_ints),
    };
    if (rule->gives >= GIVES_STRING)
        result.held = rule->gives == GIVES_STRING ? HELD_STRING : HELD_BYTES;
    return result;
}

/* A sum of as many strings as `parts` begins with. Adds their number to `taken`. */
static Fragment join_strings(Program *program, const Fragment *parts, guint count, guint *taken)
{
    const char *sum = NULL;
    guint length = 0;
    for (; length < count && parts[length].held == HELD_STRING; length++)
        sum = program_join(program, sum, " + ",
                           expression_operand(program, parts[length].text, LEVEL_SUM));
    *taken += MAX(length, 1);
    return length > 1 ? (Fragment){.text = sum, .held = HELD_STRING} : parts[0];
}

Fragment expression_join(Program *program, const Fragment *parts, guint count)
{
    if (count == 0)
        return (Fragment){.text = program_bytes(program, BYTES_NONE), .held = HELD_BYTES};
    const char *list = NULL;
    for (guint at = 0; at < count;) {
        Fragment run = join_strings(program, parts + at, count - at, &at);
        if (!list && at == count)
            return run;
        const char *bytes = expression_as_bytes(program, run);
        list = program_join(
            program, list, FILL(program, ", ", " + "),
            FILL(program, "$1", "$2", bytes, expression_operand(program, bytes, LEVEL_SUM)));
    }
    return (Fragment){.text = FILL(program, "concat($1)", "$1", list), .held = HELD_BYTES};
}

static Fragment write_constant(Program *program, const Expr *expr)
{
    const Value *value = &expr->domain;
    Fragment constant = {.held = HELD_NUMBER};
    if (value->type == VALUE_NUMBER) {
        constant.text = program_number(program, value->low);
        constant.is_int = value->low == (gint32)value->low;
    } else {
        constant.held = syntax_is_text(value->first) ? HELD_STRING : HELD_BYTES;
        constant.text =
            (constant.held == HELD_STRING ? program_string : program_bytes)(program, value->first);
    }
    if (expr->kind == EXPR_CALL && expr->name) {
        constant.text =
            program_constant(program, expr->name, program_java_type(constant.held), constant.text);
        constant.is_int = FALSE;
    }
    return constant;
}

/* What optional() holds must not be computed for a NULL, so its lets get no variables. */
static Fragment write_optional(Program *program, const Expr *call)
{
    const char *is_null = NULL;
    guint32 nullable = program->nullable;
    for (int i = 0; i < program->scheme->field_count; i++) {
        const Expr *field = program->scheme->fields[i].expr;
        if (!(field->fields & call->fields & nullable))
            continue;
        const char *name = program_name_of(program, field, NULL);
        is_null = program_join(program, is_null, FILL(program, " || ", " or "),
                               field->domain.type == VALUE_TEXT
                                   ? FILL(program, "$1.isEmpty()", "not $1", name)
                                   : FILL(program, "$1 == null", "$1 is None", name));
    }
    gboolean inlined = program->inlines_lets;
    program->inlines_lets |= is_null != NULL;
    program->nullable &= ~call->fields;
    Fragment value = expression_write(program, call->args[0]);
    program->nullable = nullable;
    program->inlines_lets = inlined;
    if (is_null)
        value.text = FILL(program, "$1 ? $2 : $3", "$2 if $1 else $3", is_null,
                          value.held == HELD_STRING ? "\"\"" : program_bytes(program, BYTES_NONE),
                          value.text);
    return value;
}

static Fragment write_call(Program *program, const Expr *call)
{
    if (call->function->is_optional)
        return write_optional(program, call);
    if (expr_calls(call, "fmt"))
        return times_format(program, call->pattern, expression_write(program, call->args[0]).text);

    g_autofree Fragment *args = g_new0(Fragment, call->arg_count);
    for (guint i = 0; i < call->arg_count; i++)
        args[i] = expression_write(program, call->args[i]);
    if (expr_calls(call, "cat"))
        return expression_join(program, args, call->arg_count);
    if (!expr_calls(call, "replace"))
        return expression_call(program, call->function->name, args, call->arg_count);
    Fragment text = args[0];
    for (guint pair = 1; pair < call->arg_count; pair += 2)
        text =
            expression_call(program, "replace", (Fragment[]){text, args[pair], args[pair + 1]}, 3);
    return text;
}

Fragment expression_write(Program *program, const Expr *expr)
{
    const Fragment *bound = program_bound(program, expr);
    if (bound)
        return *bound;
    Fragment result =
        expr_is_constant(expr) ? write_constant(program, expr) : write_call(program, expr);
    result.expr = expr;
    if (!expr->name || expr_is_constant(expr) || program->inlines_lets)
        return result;
    const char *name = program_name_of(program, expr, NULL);
    program_declare(program, name, result);
    program_bind(program, expr, name, result.held);
    return *program_bound(program, expr);
}

const char *expression_bytes(Program *program, const Expr *expr)
{
    return expression_as_bytes(program, expression_write(program, expr));
}
