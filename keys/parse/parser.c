#include "keys/parse/parser.h"

#include <string.h>

#include "base/error.h"
#include "base/escape.h"
#include "keys/language/expr/function.h"
#include "keys/language/functions/table.h"
#include "keys/values/text.h"

enum {
    MAX_DEPTH = 64
};

gboolean parser_fail(Parser *parser, const char *place, const char *format, ...)
{
    if (parser->error)
        return FALSE;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    gssize before = place - parser->line;
    g_autofree char *spaced = g_strdelimit(g_strdup(parser->line), "\t", ' ');
    g_autofree char *shown = escape(bytes_of(spaced), ESCAPE_MESSAGE);
    g_autofree char *shown_before = escape((Bytes){spaced, (gsize)before}, ESCAPE_MESSAGE);
    return user_fail(&parser->error, "%s:%u:%ld: %s\n    %s\n    %*s^", parser->origin,
                     parser->line_number, g_utf8_strlen(parser->line, before) + 1, message, shown,
                     escape_width(shown_before), "");
}

gboolean parser_define(Parser *parser, const char *place, const char *name, const Expr *expr)
{
    const Expr *before = g_hash_table_lookup(parser->names, name);
    /* A field may be called MAX or MIN. They are the only constants when the fields are read. */
    if (before && !(before->kind == EXPR_CONSTANT && expr->kind == EXPR_FIELD &&
                    g_str_equal(expr->name, name)))
        return parser_fail(parser, place, "'%s' is already defined", name);
    g_hash_table_insert(parser->names, g_strdup(name), (Expr *)expr);
    return TRUE;
}

const char *parser_peek(Parser *parser)
{
    while (g_ascii_isspace(*parser->at))
        parser->at++;
    return parser->at;
}

gboolean parser_accept(Parser *parser, const char *text)
{
    if (!g_str_has_prefix(parser_peek(parser), text))
        return FALSE;
    parser->at += strlen(text);
    return TRUE;
}

gboolean parser_expect(Parser *parser, const char *text)
{
    return parser_accept(parser, text) || parser_fail(parser, parser->at, "expected '%s'", text);
}

static const char *take(Parser *parser, gsize length, const char *what)
{
    if (length == 0) {
        parser_fail(parser, parser->at, "expected %s", what);
        return NULL;
    }
    parser->at += length;
    return bytes_copy(parser->scheme->arena, (Bytes){parser->at - length, length}).data;
}

static gsize name_length(const char *text)
{
    return strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
}

/* A name is printed as it is, and must be one word of a query. */
gboolean parser_allows_in_name(gunichar character)
{
    return g_unichar_isgraph(character) && !g_unichar_iszerowidth(character) &&
           (character > 0x7F || !strchr("`=<>'\"\\", (int)character));
}

static const char *quoted_name(Parser *parser, const char *what)
{
    const char *end = ++parser->at;
    while (parser_allows_in_name(g_utf8_get_char(end)))
        end = g_utf8_next_char(end);
    const char *name = take(parser, (gsize)(end - parser->at), what);
    if (*end != '`')
        parser_fail(
            parser, end,
            "expected the closing back quote; a name has no space, quote, backslash, =, < or >");
    parser->at += *end == '`';
    return parser->error ? NULL : name;
}

const char *parser_name(Parser *parser, const char *what)
{
    const char *start = parser_peek(parser);
    if (*start == '`')
        return quoted_name(parser, what);
    return take(parser, g_ascii_isdigit(*start) ? 0 : name_length(start), what);
}

const char *parser_word(Parser *parser, const char *what)
{
    return take(parser, strcspn(parser_peek(parser), " \t"), what);
}

const char *parser_rest(Parser *parser, const char *what)
{
    Bytes rest = bytes_of(parser_peek(parser));
    return take(parser, text_is_one_line(rest) ? rest.length : 0, what);
}

static const Expr *constant_text(Parser *parser, const GString *text)
{
    Bytes kept = bytes_copy(parser->scheme->arena, bytes_of_string(text));
    return expr_new_constant(parser->scheme->nodes, value_text(kept));
}

static const Expr *call(Parser *parser, const char *place, const Function *function,
                        const Expr *const *args, guint count)
{
    Scheme *scheme = parser->scheme;
    g_autoptr(GError) error = NULL;
    const Expr *expr = function_new_call(scheme->nodes, function, args, count, scheme->zone,
                                         scheme->arena, &error);
    if (!expr)
        parser_fail(parser, place, "%s", error->message);
    return expr;
}

/* Moves one byte of literal text, or one \xNN, to `out`. */
static gboolean literal_byte(Parser *parser, GString *out)
{
    char byte = *parser->at;
    gboolean escaped = byte == '\\';
    if (escaped && !escape_read_byte(parser->at, &byte))
        return parser_fail(parser, parser->at, "a backslash must begin \\xNN");
    g_string_append_c(out, byte);
    parser->at += escaped ? 4 : 1;
    return TRUE;
}

static const Expr *string_literal(Parser *parser)
{
    const char *start = parser->at++;
    g_autoptr(GString) text = g_string_new(NULL);
    while (*parser->at != '"') {
        if (!*parser->at)
            parser_fail(parser, start, "this text has no closing quote");
        if (parser->error || !literal_byte(parser, text))
            return NULL;
    }
    parser->at++;
    return constant_text(parser, text);
}

static const Expr *number_literal(Parser *parser, gboolean negative)
{
    const char *start = parser->at;
    const char *text = take(parser, name_length(start), "a number");
    gboolean is_hex = g_ascii_strncasecmp(text, "0x", 2) == 0;
    guint64 most_decimal = (guint64)G_MAXINT64 + (negative ? 1 : 0);
    guint64 most = is_hex ? G_MAXUINT64 : most_decimal;
    guint64 number = 0;
    if (!g_ascii_string_to_unsigned(text + (is_hex ? 2 : 0), is_hex ? 16 : 10, 0, most, &number,
                                    NULL)) {
        parser_fail(parser, start, "'%s' is not a 64-bit number", text);
        return NULL;
    }
    return expr_new_constant(parser->scheme->nodes,
                             value_number((gint64)(negative ? -number : number)));
}

static const Expr *function_arguments(Parser *parser, const char *place, const char *name)
{
    const Function *function = function_named(name);
    if (!function) {
        parser_fail(parser, place, "there is no function '%s'", name);
        return NULL;
    }
    g_autoptr(GArray) args = g_array_new(FALSE, FALSE, sizeof(const Expr *));
    do {
        const Expr *arg = parser_expression(parser);
        if (!arg)
            return NULL;
        g_array_append_val(args, arg);
    } while (parser_accept(parser, ","));
    if (!parser_expect(parser, ")"))
        return NULL;
    return call(parser, place, function, &g_array_index(args, const Expr *, 0), args->len);
}

static const Expr *name_or_call(Parser *parser)
{
    const char *place = parser->at;
    const char *name = parser_name(parser, "a name, a number, \"text\" or '('");
    if (!name)
        return NULL;
    if (parser_accept(parser, "("))
        return function_arguments(parser, place, name);
    const Expr *expr = g_hash_table_lookup(parser->names, name);
    if (!expr)
        parser_fail(parser, place, "'%s' is neither a field nor a `let` above this line", name);
    return expr;
}

static const Expr *operand(Parser *parser);

static const Expr *negation(Parser *parser, const char *place)
{
    if (g_ascii_isdigit(*parser_peek(parser)))
        return number_literal(parser, TRUE);
    const Expr *args[] = {expr_new_constant(parser->scheme->nodes, value_number(0)),
                          operand(parser)};
    return args[1] ? call(parser, place, function_named("-"), args, 2) : NULL;
}

static const Expr *operand(Parser *parser)
{
    const char *place = parser_peek(parser);
    const Expr *expr = NULL;
    if (++parser->depth > MAX_DEPTH) {
        parser_fail(parser, place, "the expression is nested more than %d deep", MAX_DEPTH);
    } else if (*place == '"') {
        expr = string_literal(parser);
    } else if (g_ascii_isdigit(*place)) {
        expr = number_literal(parser, FALSE);
    } else if (parser_accept(parser, "-")) {
        expr = negation(parser, place);
    } else if (parser_accept(parser, "(")) {
        expr = parser_expression(parser);
        parser_expect(parser, ")");
    } else {
        expr = name_or_call(parser);
    }
    parser->depth--;
    return parser->error ? NULL : expr;
}

/* An expression whose operators all have a precedence above `floor`. */
static const Expr *operation(Parser *parser, int floor)
{
    const Expr *expr = operand(parser);
    while (expr) {
        const Function *function = function_operator_at(parser_peek(parser));
        if (!function || function->precedence <= floor)
            break;
        const char *place = parser->at;
        parser->at += strlen(function->name);
        const Expr *args[] = {expr, operation(parser, function->precedence)};
        expr = args[1] ? call(parser, place, function, args, 2) : NULL;
    }
    return expr;
}

const Expr *parser_expression(Parser *parser)
{
    return operation(parser, 0);
}

gboolean parser_constant(Parser *parser, gint64 *number)
{
    const char *place = parser_peek(parser);
    const Expr *expr = parser_expression(parser);
    if (!expr)
        return FALSE;
    *number = expr->domain.low;
    return (expr_is_constant(expr) && expr->domain.type == VALUE_NUMBER) ||
           parser_fail(parser, place, "expected a constant number");
}

gboolean parser_range(Parser *parser, gint64 *first, gint64 *last)
{
    const char *place = parser_peek(parser);
    return parser_constant(parser, first) && parser_expect(parser, "..") &&
           parser_constant(parser, last) &&
           (*first <= *last || parser_fail(parser, place, "the range ends before it starts"));
}

static gboolean template_continues(const Parser *parser, const char *end)
{
    return end ? parser->at < end : *parser->at && !g_ascii_isspace(*parser->at);
}

static const Expr *template_part(Parser *parser, const char *end)
{
    const char *place = parser->at;
    if (*place == '{') {
        parser->at++;
        const Expr *expr = parser_expression(parser);
        if (expr && parser_expect(parser, "}") && expr->domain.type != VALUE_TEXT)
            parser_fail(parser, place + 1,
                        "this is a number; say how to write it with dec(), be() or fmt()");
        return parser->error ? NULL : expr;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    while (template_continues(parser, end) && *parser->at != '{') {
        if (*parser->at == '}')
            parser_fail(parser, parser->at,
                        "this '}' has no '{' before it; write \\x7D for the byte");
        if (parser->error || !literal_byte(parser, text))
            return NULL;
    }
    return constant_text(parser, text);
}

const Expr *parser_template(Parser *parser, const char *end)
{
    const char *place = parser_peek(parser);
    const Expr *parts[FUNCTION_MAX_ARGS];
    guint count = 0;
    while (!parser->error && template_continues(parser, end)) {
        if (count == FUNCTION_MAX_ARGS)
            parser_fail(parser, parser->at, "a template has at most %d parts", FUNCTION_MAX_ARGS);
        else
            parts[count++] = template_part(parser, end);
    }
    if (count == 0)
        parser_fail(parser, place, "expected a template, such as {dec(salt,3)}_{phone}");
    if (count == 0 || parser->error)
        return NULL;
    return count == 1 ? parts[0] : call(parser, place, function_named("cat"), parts, count);
}
