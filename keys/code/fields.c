#include "keys/code/fields.h"

#include <string.h>

#include "keys/code/expression.h"
#include "keys/code/rules.h"

void fields_take_names(Program *program)
{
    for (int i = 0; i < program->scheme->field_count; i++)
        if (program->scheme->key->fields & 1U << i)
            program_name_of(program, program->scheme->fields[i].expr, NULL);
}

/* The fields that `expr` reads outside any optional(). */
static guint32 needed_fields(const Expr *expr)
{
    guint32 fields = expr->kind == EXPR_FIELD ? expr->fields : 0;
    for (guint i = 0; i < expr->arg_count && !expr->function->is_optional; i++)
        fields |= needed_fields(expr->args[i]);
    return fields;
}

guint32 fields_nullable(const Scheme *scheme)
{
    guint32 nullable = 0;
    for (int i = 0; i < scheme->field_count; i++) {
        const Field *field = &scheme->fields[i];
        if (field->nullable &&
            (field->expr->domain.type == VALUE_TEXT || !(needed_fields(scheme->key) & 1U << i)))
            nullable |= 1U << i;
    }
    return nullable;
}

static gboolean may_be_null(const Program *program, const Field *field)
{
    return (program->nullable & field->expr->fields) != 0;
}

static const char *name_of(Program *program, const Field *field)
{
    return program_name_of(program, field->expr, NULL);
}

static const char *parameter_of(Program *program, const Field *field)
{
    const char *name = name_of(program, field);
    if (field->expr->domain.type == VALUE_TEXT)
        return FILL(program, "String $1", "$1: str", name);
    return may_be_null(program, field) ? FILL(program, "Long $1", "$1: int | None", name)
                                       : FILL(program, "long $1", "$1: int", name);
}

static const char *description_of(Program *program, const Field *field)
{
    const char *name = FILL(program, "{@code $1}", "`$1`", name_of(program, field));
    const char *text = "";
    if (field->type == FIELD_TIME)
        text = program_printf(program, " %s is in epoch milliseconds.", name);
    else if (field->country)
        text = program_printf(program, " %s has only digits, and no +%s.", name, field->country);
    else if (field->format)
        text = program_printf(program, " %s is stored as %s.", name, field->format->name);
    if (!may_be_null(program, field))
        return text;
    const char *null =
        field->expr->domain.type == VALUE_TEXT ? "empty" : FILL(program, "null", "None");
    return program_printf(program, "%s %s is %s for NULL.", text, name, null);
}

static const char *list(Program *program, guint32 fields, const char *separator,
                        const char *(*item_of)(Program *program, const Field *field))
{
    const char *items = NULL;
    for (int i = 0; i < program->scheme->field_count; i++)
        if (fields & 1U << i)
            items = program_join(program, items, separator,
                                 item_of(program, &program->scheme->fields[i]));
    return items;
}

const char *fields_parameters(Program *program, guint32 fields)
{
    return list(program, fields, ", ", parameter_of);
}

const char *fields_arguments(Program *program, guint32 fields)
{
    return list(program, fields, ", ", name_of);
}

const char *fields_describe(Program *program, guint32 fields)
{
    return list(program, fields, "", description_of);
}

void fields_check_number(Program *program, const char *name, const Value *range)
{
    if (range->low == G_MININT64 && range->high == G_MAXINT64)
        LINE(program, "", "_check_number(\"$1\", $1)", name);
    else
        LINE(program, "checkNumber(\"$1\", $1, $2, $3);", "_check_number(\"$1\", $1, $2, $3)", name,
             program_number(program, range->low), program_number(program, range->high));
}

static void check_number_field(Program *program, const Field *field)
{
    const char *name = name_of(program, field);
    gboolean is_boxed = may_be_null(program, field);
    gboolean is_guarded = is_boxed && (program->language == CODE_PYTHON ||
                                       value_count(&field->expr->domain) < G_MAXUINT64);
    if (is_guarded)
        OPEN(program, "if ($1 != null)", "if $1 is not None", name);
    fields_check_number(program, name, &field->expr->domain);
    if (is_guarded)
        program_close(program);
    program_bind(program, field->expr,
                 FILL(program, is_boxed ? "$1.longValue()" : "$1", "$1", name), HELD_NUMBER);
}

/* A regular expression for a field of digits or hex digits; NULL for any other text. */
static const char *form_of(Program *program, const Field *field)
{
    const Shape *shape = &field->expr->shape;
    Shape others = *shape;
    shape_forbid(&others, bytes_of(G_CSET_DIGITS "abcdef-"));
    if (!shape_is_below(&others, '\0') || shape_allowed_length(shape, bytes_of(G_CSET_DIGITS)) < 10)
        return NULL;
    /* rowscope drops 00 and the country code from a phone that is typed with them. */
    if (field->type == FIELD_PHONE)
        return program_printf(program, "%s(00)?[0-9]{1,15}",
                              field->country ? program_printf(program, "(?!00%s)", field->country)
                                             : "");
    return program_printf(program, "[0-9%s%s]%s", shape_allows(shape, 'a') ? "a-f" : "",
                          shape_allows(shape, '-') ? "-" : "",
                          shape->max_length == shape->min_length
                              ? program_printf(program, "{%zu}", shape->max_length)
                              : "+");
}

static void check_bytes(Program *program, const char *name, const char *bytes, const Shape *shape)
{
    g_autoptr(GString) forbidden = g_string_new(NULL);
    for (int byte = 0; byte <= 0xFF; byte++)
        if (!shape_allows(shape, (char)byte))
            g_string_append_c(forbidden, (char)byte);
    if (shape->min_length == shape->max_length)
        LINE(program, "checkLength(\"$1\", $2, $3);", "_check_length(\"$1\", $2, $3)", name, bytes,
             program_number(program, (gint64)shape->max_length));
    if (forbidden->len)
        LINE(program, "checkWithout(\"$1\", $2, $3);", "_check_without(\"$1\", $2, $3)", name,
             bytes, program_bytes(program, bytes_of_string(forbidden)));
}

/* A field that is declared with `as` is given as a string, and the key uses its stored bytes. */
static Fragment store_typed(Program *program, const Field *field, Fragment given)
{
    const char *conversion = program_printf(program, "as %s", field->format->name);
    if (!rules_find(conversion, &given, 1)) {
        program_refuse(program, "it has no code for the type %s of the field %s",
                       field->format->name, field->name);
        return given;
    }
    Fragment stored = expression_call(program, conversion, &given, 1);
    if (may_be_null(program, field))
        stored.text = FILL(program, "$1.isEmpty() ? new byte[0] : $2", "$2 if $1 else b\"\"",
                           given.text, stored.text);
    const char *name = program_local(program, program_printf(program, "%s_bytes", given.text));
    program_declare(program, name, stored);
    return (Fragment){.text = name, .held = HELD_BYTES};
}

static void check_text_field(Program *program, const Field *field)
{
    const char *name = name_of(program, field);
    const Shape *shape = &field->expr->shape;
    const char *form = field->format ? NULL : form_of(program, field);
    Fragment value = {.text = name, .held = HELD_STRING};
    if (form) {
        form = may_be_null(program, field) ? program_printf(program, "(%s)?", form) : form;
        LINE(
            program, "checkForm(\"$1\", $1, $2);", "_check_form(\"$1\", $1, $2)", name,
            program_constant(program, program_printf(program, "%s_form", name), "Pattern",
                             FILL(program, "Pattern.compile(\"$1\")", "re.compile(\"$1\")", form)));
        program_bind(program, field->expr, name, HELD_STRING);
        return;
    }
    LINE(program, "checkText(\"$1\", $1);", "_check_text(\"$1\", $1)", name);
    if (field->format)
        value = store_typed(program, field, value);
    Shape unchecked = *shape;
    if (field->format && field->format->width)
        unchecked.min_length = 0;
    gboolean is_guarded = may_be_null(program, field) && unchecked.min_length > 0;
    if (is_guarded)
        OPEN(program, "if (!$1.isEmpty())", "if $1", name);
    check_bytes(program, name, expression_as_bytes(program, value), &unchecked);
    if (is_guarded)
        program_close(program);
    program_bind(program, field->expr, value.text, value.held);
}

void fields_check(Program *program, guint32 fields)
{
    const Scheme *scheme = program->scheme;
    for (int i = 0; i < scheme->field_count; i++) {
        const Field *field = &scheme->fields[i];
        if (!(fields & 1U << i))
            continue;
        if (i == scheme->series.id_field || i == scheme->series.tags_field)
            program_refuse(program, "the field %s holds ids, which only OpenTSDB can give to names",
                           field->name);
        (field->expr->domain.type == VALUE_TEXT ? check_text_field : check_number_field)(program,
                                                                                         field);
    }
}
