#include "keys/code/program.h"

#include <string.h>

#include "base/error.h"
#include "keys/code/names.h"

enum {
    INDENT = 4,
    LEAST_GROUPED = 100000, /* a number of this size has _ between its thousands */
};

Program *program_new(const Scheme *scheme, CodeLanguage language)
{
    Program *program = g_new(Program, 1);
    *program = (Program){
        .scheme = scheme,
        .language = language,
        .arena = g_string_chunk_new(4096),
        .body = g_string_new(NULL),
        .depth = language == CODE_JAVA,
        .constants = g_array_new(FALSE, FALSE, sizeof(Definition)),
        .constant_keys = g_hash_table_new(g_str_hash, g_str_equal),
        .taken = g_hash_table_new(g_str_hash, g_str_equal),
        .variables = g_hash_table_new(NULL, NULL),
        .locals = g_hash_table_new(g_str_hash, g_str_equal),
        .scope = g_array_new(FALSE, FALSE, sizeof(Fragment)),
    };
    return program;
}

void program_free(Program *program)
{
    g_string_chunk_free(program->arena);
    g_string_free(program->body, TRUE);
    g_array_unref(program->constants);
    g_hash_table_unref(program->constant_keys);
    g_hash_table_unref(program->taken);
    g_hash_table_unref(program->variables);
    g_hash_table_unref(program->locals);
    g_array_unref(program->scope);
    g_clear_error(&program->error);
    g_free(program);
}

static const char *keep(Program *program, const GString *text)
{
    return g_string_chunk_insert(program->arena, text->str);
}

const char *program_fill(Program *program, const char *java, const char *python,
                         const char *const *args)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (const char *at = program->language == CODE_JAVA ? java : python; *at; at++) {
        if (*at == '$')
            g_string_append(text, args[*++at - '0']);
        else
            g_string_append_c(text, *at);
    }
    return keep(program, text);
}

const char *program_printf(Program *program, const char *format, ...)
{
    g_autoptr(GString) text = g_string_new(NULL);
    va_list arguments;
    va_start(arguments, format);
    g_string_vprintf(text, format, arguments);
    va_end(arguments);
    return keep(program, text);
}

const char *program_join(Program *program, const char *list, const char *separator,
                         const char *item)
{
    return list ? program_printf(program, "%s%s%s", list, separator, item) : item;
}

void program_line(Program *program, const char *statement)
{
    if (*statement)
        syntax_append_statement(program->body, program->language, program->depth * INDENT,
                                statement);
}

void program_open(Program *program, const char *statement)
{
    LINE(program, "$1 {", "$1:", statement);
    program->depth++;
}

void program_reopen(Program *program, const char *statement)
{
    program->depth--;
    OPEN(program, "} $1", "$1", statement);
}

void program_open_count(Program *program, const char *counter, gint64 first, gint64 last)
{
    OPEN(program, "for (long $1 = $2; $1 < $3; $1++)",
         first ? "for $1 in range($2, $3)" : "for $1 in range($3)", counter,
         program_number(program, first), program_number(program, last + 1));
}

void program_close(Program *program)
{
    program->depth--;
    LINE(program, "}", "");
}

void program_comment(Program *program, const char *text)
{
    syntax_append_comment(program->body, program->language, program->depth * INDENT, text);
}

void program_open_function(Program *program, const char *signature, const char *doc)
{
    g_array_set_size(program->scope, 0);
    g_string_append(program->body, FILL(program, "\n", "\n\n"));
    if (program->language == CODE_JAVA)
        syntax_append_doc(program->body, program->language, INDENT, doc);
    program_open(program, signature);
    if (program->language == CODE_PYTHON)
        syntax_append_doc(program->body, program->language, INDENT, doc);
}

static const char *new_name(Program *program, const char *wanted, gboolean is_constant)
{
    g_autofree char *plain = names_convert(program->language, wanted, is_constant);
    const char *name = g_string_chunk_insert(program->arena, plain);
    for (guint number = 2; g_hash_table_contains(program->taken, name); number++)
        name = program_printf(program, "%s%u", plain, number);
    g_hash_table_add(program->taken, (char *)name);
    return name;
}

const char *program_local(Program *program, const char *wanted)
{
    if (!g_hash_table_contains(program->locals, wanted))
        g_hash_table_insert(program->locals, g_string_chunk_insert(program->arena, wanted),
                            (char *)new_name(program, wanted, FALSE));
    return g_hash_table_lookup(program->locals, wanted);
}

const char *program_name_of(Program *program, const Expr *expr, const char *wanted)
{
    if (!g_hash_table_contains(program->variables, expr))
        g_hash_table_insert(program->variables, (Expr *)expr,
                            (char *)new_name(program, expr->name ? expr->name : wanted, FALSE));
    return g_hash_table_lookup(program->variables, expr);
}

void program_bind(Program *program, const Expr *expr, const char *name, Held held)
{
    Fragment variable = {.text = name, .held = held, .expr = expr};
    g_array_append_val(program->scope, variable);
}

const Fragment *program_bound(const Program *program, const Expr *expr)
{
    for (guint i = program->scope->len; i-- > 0;)
        if (g_array_index(program->scope, Fragment, i).expr == expr)
            return &g_array_index(program->scope, Fragment, i);
    return NULL;
}

void program_declare(Program *program, const char *name, Fragment value)
{
    LINE(program, "$3 $1 = $2;", "$1 = $2", name, value.text, program_java_type(value.held));
}

const char *program_constant(Program *program, const char *wanted, const char *java_type,
                             const char *value)
{
    const char *key = program_printf(program, "%s=%s", wanted, value);
    if (g_hash_table_contains(program->constant_keys, key))
        return g_hash_table_lookup(program->constant_keys, key);
    const char *name = new_name(program, wanted, TRUE);
    g_autoptr(GString) code = g_string_new(NULL);
    syntax_append_statement(
        code, program->language, program->language == CODE_JAVA ? INDENT : 0,
        FILL(program, "private static final $3 $1 = $2;", "$1 = $2", name, value, java_type));
    Definition constant = {name, keep(program, code)};
    g_array_append_val(program->constants, constant);
    g_hash_table_insert(program->constant_keys, (char *)key, (char *)name);
    return name;
}

void program_define_limits(Program *program)
{
    if (program->language == CODE_PYTHON) {
        program_constant(program, "min_long", "long", "-(2**63)");
        program_constant(program, "max_long", "long", "2**63 - 1");
    }
}

const char *program_java_type(Held held)
{
    static const char *const types[] = {"long", "String", "byte[]"};
    return types[held];
}

const char *program_number(Program *program, gint64 number)
{
    if (number == G_MAXINT64)
        return FILL(program, "Long.MAX_VALUE", "MAX_LONG");
    if (number == G_MININT64)
        return FILL(program, "Long.MIN_VALUE", "MIN_LONG");
    g_autoptr(GString) text = g_string_new(NULL);
    if (number >= G_MAXUINT16 && (number & (number + 1)) == 0) {
        g_string_printf(text, "0x%" G_GINT64_MODIFIER "X", (guint64)number);
    } else {
        g_string_printf(text, "%" G_GINT64_FORMAT, number);
        for (gssize at = (gssize)text->len - 3; ABS(number) >= LEAST_GROUPED && at > (number < 0);
             at -= 3)
            g_string_insert_c(text, at, '_');
    }
    return FILL(program, number == (gint32)number ? "$1" : "$1L", "$1", text->str);
}

const char *program_string(Program *program, Bytes text)
{
    g_autoptr(GString) literal = g_string_new(NULL);
    syntax_append_text(literal, program->language, text);
    return keep(program, literal);
}

const char *program_bytes(Program *program, Bytes bytes)
{
    gboolean is_printable = bytes.length > 0;
    for (gsize i = 0; i < bytes.length; i++)
        is_printable &= g_ascii_isprint(bytes.data[i]) != 0;
    if (program->language == CODE_JAVA && is_printable)
        return program_printf(program, "utf8(%s)", program_string(program, bytes));
    g_autoptr(GString) literal = g_string_new(NULL);
    syntax_append_bytes(literal, program->language, bytes);
    return keep(program, literal);
}

void program_refuse(Program *program, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!program->error)
        program->error = g_error_new_valist(USER_ERROR, USER_ERROR_INVALID, format, arguments);
    va_end(arguments);
}
