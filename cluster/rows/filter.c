/* HBase's own parser applies only the last operator inside a pair of brackets, and drops the
 * others. So the text is parsed here, and written again with one operator in each pair. */
#include "cluster/rows/filter.h"

#include <string.h>

#include "base/error.h"
#include "base/escape.h"
#include "keys/filter_text.h"

#define SPACE " \t\r\n"

typedef struct {
    const char *at;
    guint depth;
    Filter *filter;
    GError **error;
    gboolean avoids_skips; /* write each filter that skips columns as one that does not */
    gboolean has_skips, has_or, has_stop;
} Parser;

/* Writes a filter that selects the same columns as one with these arguments, which are Bytes. */
typedef void WriteWithoutSkips(GString *out, const GArray *arguments);

typedef struct {
    const char *name;
    FilterSight sight;
    FilterState state;
    FilterValues values;
    gboolean stops;                   /* at a key */
    WriteWithoutSkips *without_skips; /* if it tells the server at which column to go on */
} KnownFilter;

static void write_qualifier_filter(GString *out, const char *operator, const char * comparator,
                                   Bytes text)
{
    g_string_append_printf(out, "QualifierFilter(%s,", operator);
    filter_append_text(out, comparator, text);
    g_string_append_c(out, ')');
}

static void write_prefixes(GString *out, const GArray *arguments)
{
    g_string_append_c(out, '(');
    for (guint i = 0; i < arguments->len; i++)
        write_qualifier_filter(g_string_append(out, i ? " OR " : ""), "=",
                               "binaryprefix:", g_array_index(arguments, Bytes, i));
    g_string_append_c(out, ')');
}

/* Each end is a qualifier, which is empty for no end, and whether it is included. */
static void write_range(GString *out, const GArray *arguments)
{
    static const char *const operators[2][2] = {{">", ">="}, {"<", "<="}};
    g_string_append(out, "(QualifierFilter(>=,'binary:')");
    for (guint i = 0; i + 1 < MIN(arguments->len, 4); i += 2) {
        const Bytes *end = &g_array_index(arguments, Bytes, i);
        gboolean is_included = g_ascii_strcasecmp(end[1].data, "true") == 0;
        if (end->length)
            write_qualifier_filter(g_string_append(out, " AND "), operators[i / 2][is_included],
                                   "binary:", *end);
    }
    g_string_append_c(out, ')');
}

/* Any other filter is taken to need the whole row, and to have no state. */
static const KnownFilter KNOWN_FILTERS[] = {
    {.name = "PrefixFilter"},
    {.name = "RowFilter"},
    {"InclusiveStopFilter", .stops = TRUE},
    {.name = "FamilyFilter"},
    {.name = "QualifierFilter"},
    {"ColumnPrefixFilter", .without_skips = write_prefixes},
    {"MultipleColumnPrefixFilter", .without_skips = write_prefixes},
    {"ColumnRangeFilter", .without_skips = write_range},
    {"ValueFilter", .values = FILTER_COMPARES_ALL_VALUES},
    {"ColumnValueFilter", .values = FILTER_COMPARES_NAMED_VALUES},
    {.name = "TimestampsFilter"},
    {.name = "KeyOnlyFilter"},
    {"SingleColumnValueFilter", FILTER_SEES_NAMED_COLUMNS, .values = FILTER_COMPARES_NAMED_VALUES},
    {"SingleColumnValueExcludeFilter", FILTER_SEES_NAMED_COLUMNS,
     .values = FILTER_COMPARES_NAMED_VALUES},
    {"DependentColumnFilter", FILTER_SEES_WHOLE_ROW, .values = FILTER_COMPARES_NAMED_VALUES},
    {"PageFilter", FILTER_SEES_WHOLE_ROW, .state = FILTER_KEEPS_STATE},
    /* It ends the scan of a family at the first row that has more columns than it allows. */
    {"ColumnCountGetFilter", FILTER_SEES_WHOLE_ROW, .state = FILTER_KEEPS_STATE},
};

static KnownFilter look_up(Bytes name)
{
    for (gsize i = 0; i < G_N_ELEMENTS(KNOWN_FILTERS); i++)
        if (bytes_equal(name, bytes_of(KNOWN_FILTERS[i].name)))
            return KNOWN_FILTERS[i];
    return (KnownFilter){.sight = FILTER_SEES_WHOLE_ROW};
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

/* Reads from after the opening quote to after the closing one. */
static gboolean read_quoted(Parser *parser, GString *out)
{
    const Parser opening = *parser;
    gboolean is_regex = starts_with_comparator(parser, "regexstring:") ||
                        starts_with_comparator(parser, "regexstringnocase:");
    gboolean is_text = is_regex || starts_with_comparator(parser, "substring:");
    while (parser->at[0] != '\'' || parser->at[1] == '\'') {
        char byte = *parser->at;
        gsize length = byte == '\'' ? 2 : 1;
        if (!byte)
            return fail(&opening, "this text has no closing quote");
        if (is_regex && g_str_has_prefix(parser->at, "\\\\")) {
            g_string_append_c(out, '\\');
            length = 2;
        } else if (escape_read_byte(parser->at, &byte)) {
            /* In a regular expression, \x2E must stay as it is: a plain '.' would match any byte.
             */
            if (is_regex && (guint8)byte < 0x80)
                byte = '\\';
            else
                length = strlen("\\xNN");
        } else if (!is_regex && g_str_has_prefix(parser->at, "\\x")) {
            return fail(parser, "\\x needs two hex digits; write a backslash as \\x5C");
        }
        g_string_append_c(out, byte);
        parser->at += length;
    }
    parser->at++;
    return !is_text || is_utf8(out) ||
           fail(&opening, "HBase compares this as UTF-8 text, and these bytes are not UTF-8; "
                          "binary: and binaryprefix: compare bytes");
}

/* Appends them to the filter's text. Each is also added to `arguments`, as Bytes with no quotes. */
static gboolean read_arguments(Parser *parser, GArray *arguments)
{
    GString *out = parser->filter->text;
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint count = 0; !take_character(parser, ')'); count++) {
        gsize length = strcspn(parser->at, SPACE ",()'\"");
        g_string_append(out, count ? "," : "");
        if (take_character(parser, '\'')) {
            if (!read_quoted(parser, g_string_truncate(text, 0)))
                return FALSE;
            filter_append_text(out, "", bytes_of_string(text));
        } else if (length) {
            g_string_append_len(g_string_truncate(text, 0), parser->at, (gssize)length);
            g_string_append(out, text->str);
            parser->at += length;
        } else {
            return fail(parser, "expected an argument or ')'; text goes in single quotes");
        }
        Bytes kept = bytes_copy(parser->filter->arena, bytes_of_string(text));
        g_array_append_val(arguments, kept);
        take_character(parser, ',');
    }
    return TRUE;
}

static gboolean read_call(Parser *parser, FilterState *state)
{
    Filter *filter = parser->filter;
    Bytes name = peek_word(parser);
    const Parser start = *parser;
    parser->at += name.length;
    if (name.length == 0 || !take_character(parser, '('))
        return fail(&start, "expected a filter, such as PrefixFilter('176_')");
    g_autoptr(GArray) arguments = g_array_new(FALSE, FALSE, sizeof(Bytes));
    gsize length_before = filter->text->len;
    bytes_append(filter->text, name);
    g_string_append_c(filter->text, '(');
    if (!read_arguments(parser, arguments))
        return FALSE;
    g_string_append_c(filter->text, ')');

    KnownFilter known = look_up(name);
    *state = known.state;
    parser->has_stop |= known.stops;
    parser->has_skips |= known.without_skips != NULL;
    if (known.without_skips && parser->avoids_skips)
        known.without_skips(g_string_truncate(filter->text, length_before), arguments);
    filter->needs.sight = MAX(filter->needs.sight, known.sight);
    /* Every filter that compares a named column's value has four arguments or more. */
    if (known.values == FILTER_COMPARES_NAMED_VALUES && arguments->len < 4)
        return TRUE;
    filter->needs.values = MAX(filter->needs.values, known.values);
    if (known.values == FILTER_COMPARES_NAMED_VALUES) {
        const Bytes *names = (Bytes *)arguments->data;
        Bytes column =
            bytes_join(filter->arena, bytes_join(filter->arena, names[0], bytes_of(":")), names[1]);
        g_array_append_val(filter->compared, column);
        if (known.sight == FILTER_SEES_NAMED_COLUMNS)
            g_array_append_val(filter->columns, column);
    }
    return TRUE;
}

static gboolean read_list(Parser *parser, gboolean is_or, FilterState *state);
static gboolean read_operand(Parser *parser, FilterState *state);

/* After SKIP or WHILE. */
static gboolean read_wrapped(Parser *parser, gboolean is_while, FilterState *state)
{
    g_string_append(parser->filter->text, is_while ? "(WHILE " : "(SKIP ");
    if (!read_operand(parser, state))
        return FALSE;
    g_string_append_c(parser->filter->text, ')');
    parser->filter->needs.sight = FILTER_SEES_WHOLE_ROW;
    if (*state != FILTER_HAS_NO_STATE)
        *state = FILTER_KEEPS_STATE;
    else if (is_while)
        *state = FILTER_ENDS_SCAN;
    return TRUE;
}

static gboolean read_operand(Parser *parser, FilterState *state)
{
    gboolean done = FALSE;
    if (++parser->depth > FILTER_MAX_DEPTH)
        user_fail(parser->error, "--filter is nested more than %d deep", FILTER_MAX_DEPTH);
    else if (take_word(parser, "SKIP"))
        done = read_wrapped(parser, FALSE, state);
    else if (take_word(parser, "WHILE"))
        done = read_wrapped(parser, TRUE, state);
    else if (take_character(parser, '('))
        done = read_list(parser, TRUE, state) &&
               (take_character(parser, ')') || fail(parser, "expected AND, OR or ')'"));
    else
        done = read_call(parser, state);
    parser->depth--;
    return done;
}

/* Operands joined by AND, or such lists joined by OR. */
static gboolean read_list(Parser *parser, gboolean is_or, FilterState *state)
{
    GString *out = parser->filter->text;
    const char *operator= is_or ? "OR" : "AND";
    gsize start = out->len;
    guint count = 0;
    *state = FILTER_HAS_NO_STATE;
    do {
        FilterState item = FILTER_HAS_NO_STATE;
        if (count++)
            g_string_append_printf(out, " %s ", operator);
        if (!(is_or ? read_list(parser, FALSE, &item) : read_operand(parser, &item)))
            return FALSE;
        *state = MAX(*state, item);
    } while (take_word(parser, operator));
    if (count > 1)
        g_string_append_c(g_string_insert_c(out, (gssize)start, '('), ')');
    parser->has_or |= count > 1 && is_or;
    /* A WHILE that has ended stays ended, while the scan goes on for the other operands. */
    if (count > 1 && is_or && *state == FILTER_ENDS_SCAN)
        *state = FILTER_KEEPS_STATE;
    return TRUE;
}

static Filter *read_filter(Parser *parser)
{
    g_autoptr(Filter) filter = parser->filter = g_new0(Filter, 1);
    filter->text = g_string_new(NULL);
    filter->arena = g_string_chunk_new(64);
    filter->needs.is_typed = TRUE;
    filter->needs.columns = filter->columns = g_array_new(FALSE, FALSE, sizeof(Bytes));
    filter->needs.compared = filter->compared = g_array_new(FALSE, FALSE, sizeof(Bytes));
    if (!read_list(parser, TRUE, &filter->needs.state) ||
        (*parser->at && !fail(parser, "expected AND or OR, in capital letters")))
        return NULL;
    return g_steal_pointer(&filter);
}

Filter *filter_parse(const char *text, GError **error)
{
    Parser parser = {text, .error = error};
    Filter *filter = read_filter(&parser);
    if (!filter)
        return NULL;
    FilterNeeds *needs = &filter->needs;
    if (needs->state == FILTER_HAS_NO_STATE && !parser.has_stop) {
        needs->runs_forward = needs->sight != FILTER_SEES_ONE_CELL || filter->compared->len ||
                              (parser.has_skips && parser.has_or);
    } else if (parser.has_skips) {
        g_autoptr(Filter) other = read_filter(&(Parser){text, .avoids_skips = TRUE});
        needs->in_reverse = bytes_copy(filter->arena, bytes_of_string(other->text));
    }
    return filter;
}

void filter_free(Filter *filter)
{
    g_string_free(filter->text, TRUE);
    g_array_unref(filter->columns);
    g_array_unref(filter->compared);
    g_string_chunk_free(filter->arena);
    g_free(filter);
}
