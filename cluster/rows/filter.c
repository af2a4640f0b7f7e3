#include "cluster/rows/filter.h"

#include <string.h>

#include "base/error.h"
#include "base/escape.h"
#include "keys/filter_text.h"

#define SPACE " \t\r\n"

static const char *const OPERATORS[] = {
    [FILTER_AND] = "AND", [FILTER_OR] = "OR", [FILTER_SKIP] = "SKIP", [FILTER_WHILE] = "WHILE"};

typedef struct {
    const char *at, *end;
    gboolean has_escapes;
    guint depth;
    GError **error;
} Parser;

Filter *filter_new(FilterKind kind)
{
    Filter *filter = g_atomic_rc_box_new(Filter);
    *filter = (Filter){kind, .arguments = g_array_new(FALSE, FALSE, sizeof(FilterArgument)),
                       .operands = g_ptr_array_new_with_free_func((GDestroyNotify)filter_unref),
                       .arena = g_string_chunk_new(64)};
    return filter;
}

Filter *filter_new_call(Bytes name)
{
    Filter *call = filter_new(FILTER_CALL);
    call->name = bytes_copy(call->arena, name).data;
    return call;
}

Filter *filter_add_argument(Filter *call, Bytes text, gboolean is_quoted)
{
    FilterArgument argument = {bytes_copy(call->arena, text), is_quoted};
    g_array_append_val(call->arguments, argument);
    return call;
}

Filter *filter_ref(Filter *filter)
{
    return g_atomic_rc_box_acquire(filter);
}

static void clear_filter(Filter *filter)
{
    g_array_unref(filter->arguments);
    g_ptr_array_unref(filter->operands);
    g_string_chunk_free(filter->arena);
}

void filter_unref(Filter *filter)
{
    g_atomic_rc_box_release_full(filter, (GDestroyNotify)clear_filter);
}

static gboolean fail(const Parser *parser, const char *problem)
{
    g_autofree char *place = escape(bytes_head(bytes_of(parser->at), 30), ESCAPE_MESSAGE);
    if (!*place)
        return user_fail(parser->error, "could not parse --filter at its end: %s", problem);
    return user_fail(parser->error, "could not parse --filter at \"%s\": %s", place, problem);
}

/* Skips spaces, and returns the name or operator that is next. It may be empty. */
static Bytes peek_word(Parser *parser)
{
    parser->at += strspn(parser->at, SPACE);
    return (Bytes){parser->at, strspn(parser->at, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_.$")};
}

static gboolean take_word(Parser *parser, const char *word)
{
    gboolean found = bytes_equal(peek_word(parser), bytes_of(word));
    parser->at += found ? strlen(word) : 0;
    return found;
}

static gboolean take_character(Parser *parser, char character)
{
    parser->at += strspn(parser->at, SPACE);
    gboolean found = *parser->at == character;
    parser->at += found;
    return found;
}

/* GLib's check stops at a NUL, which Java reads as a character. */
static gboolean is_utf8(const GString *text)
{
    for (const char *part = text->str; part < text->str + text->len; part += strlen(part) + 1)
        if (!g_utf8_validate(part, -1, NULL))
            return FALSE;
    return TRUE;
}

static gboolean starts_with_comparator(const Parser *parser, const char *comparator)
{
    return g_ascii_strncasecmp(parser->at, comparator, strlen(comparator)) == 0;
}

/* Reads a backslash, and what belongs to it. */
static gboolean read_escape(Parser *parser, gboolean is_regex, GString *out)
{
    const char *start = parser->at;
    char byte = 0;
    /* In a regular expression, \x2E must stay as it is: a plain '.' would match any byte. */
    if (escape_read_byte(start, &byte) && (!is_regex || (guint8)byte >= 0x80)) {
        parser->at += strlen("\\xNN");
        g_string_append_c(out, byte);
        return TRUE;
    }
    if (!is_regex && start[1] == 'x')
        return fail(parser, "\\x needs two hex digits; write a backslash as \\x5C");
    parser->at += is_regex && start[1] == '\\' ? 2 : 1;
    g_string_append_len(out, start, parser->at - start);
    return TRUE;
}

/* Reads from after the opening quote to after the closing one. */
static gboolean read_quoted(Parser *parser, GString *out)
{
    const Parser opening = *parser;
    gboolean is_regex = starts_with_comparator(parser, "regexstring:") ||
                        starts_with_comparator(parser, "regexstringnocase:");
    gboolean is_text = is_regex || starts_with_comparator(parser, "substring:");
    while (parser->at[0] != '\'' || parser->at[1] == '\'') {
        char byte = *parser->at;
        if (parser->at == parser->end)
            return fail(&opening, "this text has no closing quote");
        if (byte != '\\' || !parser->has_escapes) {
            g_string_append_c(out, byte);
            parser->at += byte == '\'' ? 2 : 1;
        } else if (!read_escape(parser, is_regex, out)) {
            return FALSE;
        }
    }
    parser->at++;
    return !is_text || !parser->has_escapes || is_utf8(out) ||
           fail(&opening, "HBase compares this as UTF-8 text, and these bytes are not UTF-8; to "
                          "compare bytes, use binary: or binaryprefix:");
}

static gboolean read_arguments(Parser *parser, Filter *call)
{
    g_autoptr(GString) text = g_string_new(NULL);
    while (!take_character(parser, ')')) {
        Bytes word = {parser->at, strcspn(parser->at, SPACE ",()'\"")};
        gboolean is_quoted = take_character(parser, '\'');
        if (!is_quoted && word.length == 0)
            return fail(parser, "expected an argument or ')'; text goes in single quotes");
        if (is_quoted && !read_quoted(parser, g_string_truncate(text, 0)))
            return FALSE;
        filter_add_argument(call, is_quoted ? bytes_of_string(text) : word, is_quoted);
        parser->at += word.length;
        take_character(parser, ',');
    }
    return TRUE;
}

static Filter *read_call(Parser *parser)
{
    Bytes name = peek_word(parser);
    const Parser start = *parser;
    parser->at += name.length;
    g_autoptr(Filter) call = filter_new_call(name);
    gboolean is_read = name.length && take_character(parser, '(')
                           ? read_arguments(parser, call)
                           : fail(&start, "expected a filter, such as PrefixFilter('176_')");
    return is_read ? g_steal_pointer(&call) : NULL;
}

static Filter *read_operand(Parser *parser);

/* Reads the operands of one operator. Those of OR are lists that are joined by AND. */
static Filter *read_operator(Parser *parser, FilterKind kind)
{
    g_autoptr(Filter) filter = filter_new(kind);
    GPtrArray *operands = filter->operands;
    gboolean is_list = kind == FILTER_AND || kind == FILTER_OR;
    do {
        Filter *operand =
            kind == FILTER_OR ? read_operator(parser, FILTER_AND) : read_operand(parser);
        if (!operand)
            return NULL;
        g_ptr_array_add(operands, operand);
    } while (is_list && take_word(parser, OPERATORS[kind]));
    return filter_ref(is_list && operands->len == 1 ? operands->pdata[0] : filter);
}

/* From after the opening bracket. */
static Filter *read_brackets(Parser *parser)
{
    g_autoptr(Filter) filter = read_operator(parser, FILTER_OR);
    return filter && (take_character(parser, ')') || fail(parser, "expected AND, OR or ')'"))
               ? g_steal_pointer(&filter)
               : NULL;
}

static Filter *read_operand(Parser *parser)
{
    Filter *filter = NULL;
    if (++parser->depth > FILTER_MAX_DEPTH)
        user_fail(parser->error, "--filter is nested more than %d deep", FILTER_MAX_DEPTH);
    else if (take_word(parser, OPERATORS[FILTER_SKIP]))
        filter = read_operator(parser, FILTER_SKIP);
    else if (take_word(parser, OPERATORS[FILTER_WHILE]))
        filter = read_operator(parser, FILTER_WHILE);
    else if (take_character(parser, '('))
        filter = read_brackets(parser);
    else
        filter = read_call(parser);
    parser->depth--;
    return filter;
}

static Filter *parse(Bytes text, gboolean has_escapes, GError **error)
{
    Parser parser = {text.data, text.data + text.length, has_escapes, .error = error};
    g_autoptr(Filter) filter = read_operator(&parser, FILTER_OR);
    return filter && (parser.at == parser.end ||
                      fail(&parser, "expected AND or OR, in capital letters"))
               ? g_steal_pointer(&filter)
               : NULL;
}

Filter *filter_parse(const char *text, GError **error)
{
    return parse(bytes_of(text), TRUE, error);
}

Filter *filter_parse_raw(Bytes text)
{
    Filter *filter = parse(text, FALSE, NULL);
    g_assert(filter);
    return filter;
}

/* HBase's own parser applies only the last operator inside a pair of brackets, and drops the
 * others. So each operator gets a pair of its own. */
void filter_write(const Filter *filter, GString *out)
{
    g_string_append_printf(out, "%s(", filter->name ? filter->name : "");
    for (guint i = 0; i < filter->arguments->len; i++) {
        const FilterArgument *argument = &g_array_index(filter->arguments, FilterArgument, i);
        g_string_append(out, i ? "," : "");
        if (argument->is_quoted)
            filter_append_text(out, "", argument->text);
        else
            bytes_append(out, argument->text);
    }
    for (guint i = 0; i < filter->operands->len; i++) {
        if (i || filter->kind == FILTER_SKIP || filter->kind == FILTER_WHILE)
            g_string_append_printf(out, "%s%s ", i ? " " : "", OPERATORS[filter->kind]);
        filter_write(filter->operands->pdata[i], out);
    }
    g_string_append_c(out, ')');
}
