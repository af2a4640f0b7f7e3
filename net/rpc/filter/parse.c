#include "net/rpc/filter/parse.h"

#include <string.h>

#include "base/error.h"
#include "net/rpc/filter.h"

typedef struct {
    Bytes rest;
    GStringChunk *arena;
    GError **error;
} Parser;

static gboolean take(Parser *parser, const char *text)
{
    while (bytes_has_prefix(parser->rest, bytes_of(" ")))
        parser->rest = bytes_skip(parser->rest, 1);
    gboolean found = bytes_has_prefix(parser->rest, bytes_of(text));
    parser->rest = bytes_skip(parser->rest, found ? strlen(text) : 0);
    return found;
}

static gboolean expect(Parser *parser, const char *text)
{
    return take(parser, text) ||
           user_fail(parser->error, "could not parse --filter: expected %s", text);
}

/* Up to the next space, comma or bracket. */
static Bytes take_word(Parser *parser)
{
    gsize length = 0;
    take(parser, "");
    while (length < parser->rest.length && !strchr(" ,()", parser->rest.data[length]))
        length++;
    Bytes word = bytes_head(parser->rest, length);
    parser->rest = bytes_skip(parser->rest, length);
    return word;
}

/* From after the opening quote. */
static Bytes take_quoted(Parser *parser)
{
    g_autoptr(GString) text = g_string_new(NULL);
    while (parser->rest.length) {
        char byte = parser->rest.data[0];
        parser->rest = bytes_skip(parser->rest, 1);
        if (byte == '\'' && !bytes_has_prefix(parser->rest, bytes_of("'")))
            break;
        parser->rest = bytes_skip(parser->rest, byte == '\'');
        g_string_append_c(text, byte);
    }
    return bytes_copy(parser->arena, bytes_of_string(text));
}

static gboolean read_call(Parser *parser, Pb__Filter *filter)
{
    Bytes name = take_word(parser);
    g_autoptr(GArray) arguments = g_array_new(FALSE, FALSE, sizeof(FilterArgument));
    if (!expect(parser, "("))
        return FALSE;
    while (!take(parser, ")")) {
        if (arguments->len && !expect(parser, ","))
            return FALSE;
        FilterArgument argument = {.is_quoted = take(parser, "'")};
        argument.text = argument.is_quoted ? take_quoted(parser) : take_word(parser);
        g_array_append_val(arguments, argument);
    }
    return filter_build(name, arguments, parser->arena, filter, parser->error);
}

static gboolean read_list(Parser *parser, Pb__Filter *filter);

static gboolean read_operand(Parser *parser, Pb__Filter *filter)
{
    if (take(parser, "("))
        return read_list(parser, filter) && expect(parser, ")");
    gboolean is_skip = take(parser, "SKIP ");
    if (!is_skip && !take(parser, "WHILE "))
        return read_call(parser, filter);
    Pb__Filter inner;
    if (!read_operand(parser, &inner))
        return FALSE;
    const Pb__SkipFilter outer = {PB(skip_filter), .filter = &inner};
    *filter = filter_wrap(is_skip ? "SkipFilter" : "WhileMatchFilter", &outer.base, parser->arena);
    return TRUE;
}

static gboolean read_list(Parser *parser, Pb__Filter *filter)
{
    g_autoptr(GPtrArray) operands = g_ptr_array_new_with_free_func(g_free);
    gboolean is_or = FALSE;
    do {
        if (!read_operand(parser, filter))
            return FALSE;
        g_ptr_array_add(operands, g_memdup2(filter, sizeof *filter));
        if (operands->len == 1)
            is_or = take(parser, "") && bytes_has_prefix(parser->rest, bytes_of("OR "));
    } while (take(parser, is_or ? "OR " : "AND "));
    const Pb__FilterList list = {PB(filter_list), .n_filters = operands->len,
                                 .filters = (Pb__Filter **)operands->pdata,
                                 .operator_ = is_or ? PB__FILTER_LIST__OPERATOR__MUST_PASS_ONE
                                                    : PB__FILTER_LIST__OPERATOR__MUST_PASS_ALL};
    if (operands->len > 1)
        *filter = filter_wrap("FilterList", &list.base, parser->arena);
    return TRUE;
}

gboolean filter_to_message(Bytes text, GStringChunk *arena, Pb__Filter *message, GError **error)
{
    Parser parser = {text, arena, error};
    return read_list(&parser, message) &&
           (parser.rest.length == 0 || user_fail(error, "could not parse --filter to its end"));
}
