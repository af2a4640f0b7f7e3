#include "keys/design/scheme_text.h"

#include <string.h>

#include "base/escape.h"
#include "keys/language/index.h"
#include "keys/parse/parse.h"

#define NAME_LETTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"

void scheme_text_append_name(GString *out, const char *name)
{
    gboolean is_plain = !g_ascii_isdigit(*name) && !name[strspn(name, NAME_LETTERS)];
    g_string_append_printf(out, is_plain ? "%s" : "`%s`", name);
}

static void append_constant(GString *out, const Expr *constant)
{
    if (constant->domain.type == VALUE_TEXT) {
        g_autofree char *text = escape(constant->domain.first, ESCAPE_KEY);
        escape_append_marks(g_string_append_c(out, '"'), text, "\"");
        g_string_append_c(out, '"');
    } else if (constant->kind == EXPR_CONSTANT && constant->name) {
        g_string_append(out, constant->name);
    } else {
        g_string_append_printf(out, "%" G_GINT64_FORMAT, constant->domain.low);
    }
}

static void append_operand(GString *out, const Expr *operand, int least_precedence)
{
    gboolean needs_brackets = operand->kind == EXPR_CALL && !expr_is_constant(operand) &&
                              operand->function->precedence &&
                              operand->function->precedence < least_precedence;
    scheme_text_append_expr(g_string_append(out, needs_brackets ? "(" : ""), operand);
    g_string_append(out, needs_brackets ? ")" : "");
}

void scheme_text_append_expr(GString *out, const Expr *expr)
{
    if (expr->kind == EXPR_FIELD) {
        scheme_text_append_name(out, expr->name);
    } else if (expr_is_constant(expr)) {
        append_constant(out, expr);
    } else if (expr->function->precedence) {
        append_operand(out, expr->args[0], expr->function->precedence);
        g_string_append_printf(out, " %s ", expr->function->name);
        append_operand(out, expr->args[1], expr->function->precedence + 1);
    } else {
        g_string_append_printf(out, "%s(", expr->function->name);
        for (guint i = 0; i < expr->arg_count; i++)
            scheme_text_append_expr(g_string_append(out, i ? "," : ""), expr->args[i]);
        g_string_append_c(out, ')');
    }
}

static void append_template(GString *out, const Expr *expr)
{
    if (expr_is_constant(expr)) {
        escape_append_word(out, expr->domain.first, "{}");
    } else if (expr_calls(expr, "cat")) {
        for (guint i = 0; i < expr->arg_count; i++)
            append_template(out, expr->args[i]);
    } else {
        scheme_text_append_expr(g_string_append_c(out, '{'), expr);
        g_string_append_c(out, '}');
    }
}

void scheme_text_append_splits(GString *out, const GArray *keys)
{
    g_string_append(out, "splits at");
    for (guint i = 0; i < keys->len; i++) {
        Bytes key = g_array_index(keys, Bytes, i);
        /* The word would make the line read as a template with a counter. */
        escape_append_word(g_string_append_c(out, ' '), key,
                           bytes_equal(key, bytes_of("for")) ? "f" : "{}");
    }
    g_string_append_c(out, '\n');
}

void scheme_text_append_index(GString *out, const Scheme *scheme, const Index *index)
{
    Index usual = index_by_convention(scheme, index->field);
    scheme_text_append_name(g_string_append(out, "index  "), scheme->fields[index->field].name);
    if (!g_str_equal(index->family, usual.family))
        escape_append(g_string_append(out, " family "), bytes_of(index->family), ESCAPE_MESSAGE);
    g_string_append(out, index->bare ? " bare" : "");
    g_string_append(out, index->holds == usual.holds ? "" : " holds");
    for (int i = -1; index->holds != usual.holds && (i = g_bit_nth_lsf(index->holds, i)) >= 0;)
        scheme_text_append_name(g_string_append_c(out, ' '), scheme->fields[i].name);
    g_string_append_c(out, '\n');
}

static gboolean is_statement(const char *line, const char *word)
{
    return g_str_has_prefix(line, word) && g_ascii_isspace(line[strlen(word)]);
}

/* A tab may be white space, so it is the one control character that stays. */
static void append_line(GString *out, const char *line)
{
    g_auto(GStrv) pieces = g_strsplit(line, "\t", -1);
    for (char **piece = pieces; *piece; piece++)
        escape_append(g_string_append(out, piece == pieces ? "" : "\t"), bytes_of(*piece),
                      ESCAPE_MESSAGE);
    g_string_append_c(out, '\n');
}

static void append_let(GString *out, const Scheme *scheme, const char *line)
{
    g_autofree char *name = g_strndup(line + strlen("let"), strcspn(line, "=") - strlen("let"));
    g_autofree char *start = g_strconcat(g_strstrip(g_strdelimit(name, "`", ' ')), "=", NULL);
    const char *value = NULL;
    for (char **setting = scheme->settings; setting && *setting; setting++)
        if (g_str_has_prefix(*setting, start))
            value = *setting + strlen(start);
    if (!value) {
        append_line(out, line);
        return;
    }
    scheme_text_append_name(g_string_append(out, "let    "), name);
    g_string_append_printf(out, " = %s\n", value);
}

/* Whether these statements use no let. */
static gboolean stand_alone(const Scheme *scheme, const GString *fields, const GString *columns)
{
    g_autoptr(GString) text = g_string_new(fields->str);
    append_template(g_string_append(text, "key "), scheme->key);
    g_string_append_printf(text, "\n%s", columns->str);
    g_autoptr(Scheme) parsed = scheme_parse("design", bytes_of_string(text), NULL, NULL);
    return parsed != NULL;
}

static void rewrite_columns(GString *out, const Scheme *scheme)
{
    g_string_truncate(out, 0);
    for (guint i = 0; i < scheme->columns->len; i++) {
        const Column *column = &g_array_index(scheme->columns, Column, i);
        append_template(g_string_append(out, "column "), column->name);
        append_template(g_string_append_c(out, ' '), column->value);
        if (column->default_value.length) {
            append_template(g_string_append(out, "\ndefault "), column->name);
            escape_append_word(g_string_append_c(out, ' '), column->default_value, "{}");
        }
        g_string_append_c(out, '\n');
    }
}

SchemeText scheme_text_divide(const Scheme *scheme)
{
    SchemeText text = {g_string_new(NULL), g_string_new(NULL), g_string_new(NULL),
                       g_string_new(NULL)};
    g_autoptr(GString) rest = g_string_new(NULL);
    g_auto(GStrv) lines = bytes_split_lines(bytes_of(scheme->text));
    for (char **each = lines; *each; each++) {
        const char *line = g_strchug(*each);
        if (is_statement(line, "zone") || is_statement(line, "field"))
            append_line(text.fields, line);
        else if (is_statement(line, "let"))
            append_let(text.present_key, scheme, line);
        else if (is_statement(line, "key"))
            append_line(text.present_key, line);
        else if (is_statement(line, "splits"))
            append_line(text.present_splits, line);
        else if (is_statement(line, "column") || is_statement(line, "default"))
            append_line(text.cells, line);
        else if (*line && *line != '#' && !is_statement(line, "table") &&
                 !is_statement(line, "index"))
            append_line(rest, line);
    }
    if (!stand_alone(scheme, text.fields, text.cells))
        rewrite_columns(text.cells, scheme);
    g_string_append(text.cells, rest->str);
    return text;
}

void scheme_text_clear(SchemeText *text)
{
    g_string_free(text->fields, TRUE);
    g_string_free(text->cells, TRUE);
    g_string_free(text->present_key, TRUE);
    g_string_free(text->present_splits, TRUE);
}
