#include "keys/language/parse/statements.h"

#include <string.h>

#include "keys/language/expr/shape.h"
#include "keys/language/index.h"
#include "keys/language/parse/field_type.h"

enum {
    MAX_REGIONS = 1000000,
};

static const char *line_end(const Parser *parser)
{
    return parser->at + strlen(parser->at);
}

static gboolean add_alias(Parser *parser, const char *place, const char *name, int index)
{
    Scheme *scheme = parser->scheme;
    int other = scheme_field_named(scheme, name);
    if (other >= 0 && other != index)
        return parser_fail(parser, place, "'%s' already names the field %s", name,
                           scheme->fields[other].name);
    g_hash_table_insert(scheme->aliases, g_utf8_casefold(name, -1), &scheme->fields[index]);
    return TRUE;
}

static gboolean read_field_name(Parser *parser, int *index)
{
    const char *place = parser_peek(parser);
    const char *name = parser_name(parser, "a field");
    *index = name ? scheme_field_named(parser->scheme, name) : -1;
    return *index >= 0 || (name && parser_fail(parser, place, "there is no field '%s'", name));
}

static gboolean read_int_field_name(Parser *parser, int *index)
{
    const char *place = parser_peek(parser);
    return read_field_name(parser, index) &&
           (parser->scheme->fields[*index].type == FIELD_INT ||
            parser_fail(parser, place, "this must be a field of type int"));
}

static gboolean read_zone(Reader *reader)
{
    Parser *parser = &reader->parser;
    const char *place = parser_peek(parser);
    const char *name = parser_word(parser, "a zone, such as +08:00 or Asia/Shanghai");
    if (!name)
        return FALSE;
    GTimeZone *zone = calendar_zone_named(name);
    if (!zone)
        return parser_fail(parser, place,
                           "unknown zone '%s'; write an offset such as +08:00, or a name such as "
                           "Asia/Shanghai",
                           name);
    g_time_zone_unref(parser->scheme->zone);
    parser->scheme->zone = zone;
    parser->scheme->zone_name = name;
    return TRUE;
}

static gboolean read_field(Reader *reader)
{
    Parser *parser = &reader->parser;
    Scheme *scheme = parser->scheme;
    const char *place = parser_peek(parser);
    int index = scheme->field_count;
    if (index == RECORD_MAX_FIELDS)
        return parser_fail(parser, place, "a scheme has at most %d fields", RECORD_MAX_FIELDS);
    Field *field = &scheme->fields[index];
    Value domain = {0};
    Shape shape = {0};
    field->name = parser_name(parser, "the field's name");
    if (!field->name || !field_type_read(parser, field, &domain, &shape))
        return FALSE;
    if (field->type == FIELD_TIME && scheme->time_field < 0)
        scheme->time_field = index;
    field->expr = expr_new_field(scheme->nodes, field->name, index, domain, shape);
    scheme->field_count++;
    char *folded = g_utf8_casefold(field->name, -1);
    gboolean is_shared = g_hash_table_contains(scheme->aliases, folded);
    g_hash_table_insert(scheme->aliases, folded, is_shared ? NULL : field);
    return parser_define(parser, place, field->name, field->expr);
}

static gboolean read_let(Reader *reader)
{
    Parser *parser = &reader->parser;
    const char *place = parser_peek(parser);
    const char *name = parser_name(parser, "a name");
    const Expr *expr = name && parser_expect(parser, "=") ? parser_expression(parser) : NULL;
    if (!expr)
        return FALSE;
    const gint64 *setting = g_hash_table_lookup(reader->settings, name);
    if (setting) {
        expr = expr_new_constant(parser->scheme->nodes, value_number(*setting));
        g_hash_table_remove(reader->settings, name);
    }
    /* The node is the scheme's own, and nothing else sees it yet. */
    if (expr->kind == EXPR_CALL && !expr->name)
        ((Expr *)expr)->name = name;
    return parser_define(parser, place, name, expr);
}

static gboolean read_key(Reader *reader)
{
    Parser *parser = &reader->parser;
    parser->scheme->key_text = g_string_chunk_insert(parser->scheme->arena, parser_peek(parser));
    parser->scheme->key = parser_template(parser, line_end(parser));
    return parser->scheme->key != NULL;
}

static gboolean read_template_splits(Parser *parser, Splits *splits)
{
    const char *template = parser->at;
    const char *end = g_strrstr(template, " for ");
    if (!end)
        return parser_fail(parser, template,
                           "expected TEMPLATE for i in A..B, or hex N, decimal N or uniform N");
    parser->at = end + strlen(" for ");
    const char *place = parser_peek(parser);
    const char *name = parser_name(parser, "the counter's name");
    if (!name || !parser_expect(parser, "in") ||
        !parser_range(parser, &splits->first, &splits->last))
        return FALSE;
    if ((guint64)splits->last - (guint64)splits->first >= MAX_REGIONS)
        return parser_fail(parser, place, "that is more than %d regions", MAX_REGIONS);
    splits->kind = SPLITS_TEMPLATE;
    splits->counter = expr_new_counter(parser->scheme->nodes, name);
    if (!parser_define(parser, place, name, splits->counter))
        return FALSE;

    const char *rest = parser->at;
    parser->at = template;
    while (end > template && g_ascii_isspace(end[-1]))
        end--;
    splits->template = parser_template(parser, end);
    parser->at = rest;
    g_hash_table_remove(parser->names, name);
    return splits->template && (!splits->template->fields ||
                                parser_fail(parser, template, "split keys cannot use a field"));
}

static gboolean read_splits(Reader *reader)
{
    Parser *parser = &reader->parser;
    Splits *splits = &parser->scheme->splits;
    if (parser_accept(parser, "hex "))
        splits->kind = SPLITS_HEX;
    else if (parser_accept(parser, "decimal "))
        splits->kind = SPLITS_DECIMAL;
    else if (parser_accept(parser, "uniform "))
        splits->kind = SPLITS_UNIFORM;
    else
        return read_template_splits(parser, splits);

    const char *place = parser_peek(parser);
    gint64 regions = 0;
    if (!parser_constant(parser, &regions))
        return FALSE;
    if (regions < 2 || regions > MAX_REGIONS)
        return parser_fail(parser, place, "the number of regions must be from 2 to %d",
                           MAX_REGIONS);
    splits->first = 1;
    splits->last = regions - 1;
    return TRUE;
}

static gboolean read_column(Reader *reader)
{
    Parser *parser = &reader->parser;
    const char *place = parser_peek(parser);
    Column column = {.name = parser_template(parser, NULL)};
    if (column.name && !shape_allows(&column.name->shape, ':'))
        return parser_fail(parser, place, "a column is named family:qualifier");
    column.value = column.name ? parser_template(parser, line_end(parser)) : NULL;
    if (column.value)
        g_array_append_val(parser->scheme->columns, column);
    return column.value != NULL;
}

static gboolean read_default(Reader *reader)
{
    Parser *parser = &reader->parser;
    GArray *columns = parser->scheme->columns;
    const char *place = parser_peek(parser);
    const Expr *name = parser_template(parser, NULL);
    const Expr *value = name ? parser_template(parser, line_end(parser)) : NULL;
    if (!value)
        return FALSE;
    if (!expr_is_constant(name) || !expr_is_constant(value))
        return parser_fail(parser, place, "a default cannot use a field");
    for (guint i = 0; i < columns->len; i++) {
        Column *column = &g_array_index(columns, Column, i);
        if (expr_is_constant(column->name) &&
            bytes_equal(column->name->domain.first, name->domain.first)) {
            column->default_value = value->domain.first;
            return TRUE;
        }
    }
    return parser_fail(parser, place, "put a column statement with this name above this line");
}

static gboolean read_value(Reader *reader)
{
    Parser *parser = &reader->parser;
    TypeChoices *values = parser->scheme->values;
    TypeChoice choice = {.by = CHOSEN_BY_SCHEME};
    g_autoptr(GError) failure = NULL;
    const char *place = parser_peek(parser);
    const char *column = parser_word(parser, "a column: f:q, f:prefix* or a family");
    if (!column)
        return FALSE;
    if (!column_pattern_parse(column, values->arena, &choice.pattern, &failure))
        return parser_fail(parser, place, "%s", failure->message);
    place = parser_peek(parser);
    const char *type = parser_word(parser, "a type, such as long or json");
    if (!type)
        return FALSE;
    if (!type_choice_parse_type(&choice, type, &failure))
        return parser_fail(parser, place, "%s", failure->message);
    type_choices_add(values, &choice);
    return TRUE;
}

/* A single word, so that "1 -1" is two values and not a subtraction. */
static gboolean read_flag_value(Parser *parser, const Field *flag, gint64 *number)
{
    const char *place = parser_peek(parser);
    const char *word = parser_word(parser, "a value of the flag");
    return (word && bytes_to_number(bytes_of(word), number) && *number >= flag->expr->domain.low &&
            *number <= flag->expr->domain.high) ||
           parser_fail(parser, place, "this is not a value of %s", flag->name);
}

static gboolean read_mirror(Reader *reader)
{
    Parser *parser = &reader->parser;
    const Field *fields = parser->scheme->fields;
    Mirror *mirror = &parser->scheme->mirror;
    const char *place = parser_peek(parser);
    if (!read_field_name(parser, &mirror->a) || !read_field_name(parser, &mirror->b) ||
        !read_int_field_name(parser, &mirror->flag) ||
        !read_flag_value(parser, &fields[mirror->flag], &mirror->as_given) ||
        !read_flag_value(parser, &fields[mirror->flag], &mirror->swapped))
        return FALSE;
    if (mirror->a == mirror->b ||
        fields[mirror->a].expr->domain.type != fields[mirror->b].expr->domain.type)
        return parser_fail(parser, place, "mirror swaps two different fields of the same kind");
    return mirror->as_given != mirror->swapped ||
           parser_fail(parser, place, "the two values of the flag must differ");
}

static gboolean read_duration(Reader *reader)
{
    return read_int_field_name(&reader->parser, &reader->parser.scheme->duration_field);
}

static gboolean read_alias(Reader *reader)
{
    Parser *parser = &reader->parser;
    int index = -1;
    if (!read_field_name(parser, &index))
        return FALSE;
    do {
        const char *place = parser_peek(parser);
        const char *name = parser_word(parser, "another name for the field");
        if (!name || !add_alias(parser, place, name, index))
            return FALSE;
    } while (*parser_peek(parser));
    return TRUE;
}

static gboolean read_index_clause(Parser *parser, Index *index)
{
    const char *place = parser_peek(parser);
    const char *word = parser_name(parser, "in, family, bare or holds");
    if (g_strcmp0(word, "in") == 0)
        index->table = parser_word(parser, "a table");
    else if (g_strcmp0(word, "family") == 0)
        index->family = parser_word(parser, "a family");
    else if (g_strcmp0(word, "bare") == 0)
        index->bare = TRUE;
    else if (g_strcmp0(word, "holds") != 0)
        return parser_fail(parser, place,
                           "expected in TABLE, family NAME, bare, or holds FIELD...");
    else
        index->holds = 0;
    for (int field = 0;
         g_str_equal(word, "holds") && *parser_peek(parser) && read_field_name(parser, &field);)
        index->holds |= 1U << field;
    return !parser->error;
}

static gboolean read_index(Reader *reader)
{
    Parser *parser = &reader->parser;
    Scheme *scheme = parser->scheme;
    const char *place = parser_peek(parser);
    int field = -1;
    if (!read_field_name(parser, &field))
        return FALSE;
    if (!scheme->key)
        return parser_fail(parser, place, "put the index statement after the key statement");
    if (scheme->fields[field].type == FIELD_TIME || index_declared(scheme, field))
        return parser_fail(
            parser, place,
            "a time field cannot have an index, and any other field can have only one");
    Index index = index_by_convention(scheme, field);
    while (*parser_peek(parser))
        if (!read_index_clause(parser, &index))
            return FALSE;
    g_array_append_val(scheme->indexes, index);
    return TRUE;
}

static gboolean read_table(Reader *reader)
{
    Parser *parser = &reader->parser;
    do {
        const char *place = parser_peek(parser);
        const char *name = parser_word(parser, "the name of a table");
        if (!name)
            return FALSE;
        if (strpbrk(name, "#,?"))
            return parser_fail(
                parser, place,
                "this is not a table's name; put spaces between names, and * for any text");
        g_ptr_array_add(parser->scheme->tables, (char *)name);
    } while (*parser_peek(parser));
    return TRUE;
}

static gboolean read_writer(Reader *reader)
{
    Parser *parser = &reader->parser;
    parser->scheme->writer = parser_name(parser, "the writer, such as phoenix");
    parser->scheme->writer_table =
        *parser_peek(parser) ? parser_rest(parser, "the writer's name for the table") : "";
    return !parser->error;
}

typedef struct {
    const char *word;
    gboolean (*read)(Reader *reader);
    gboolean early; /* read in a first pass, so that it may be anywhere in the file */
    gboolean once;
} Statement;

static const Statement STATEMENTS[] = {
    {.word = "zone", .read = read_zone, .early = TRUE, .once = TRUE},
    {.word = "field", .read = read_field, .early = TRUE},
    {.word = "let", .read = read_let},
    {.word = "key", .read = read_key, .once = TRUE},
    {.word = "splits", .read = read_splits, .once = TRUE},
    {.word = "column", .read = read_column},
    {.word = "default", .read = read_default},
    {.word = "value", .read = read_value},
    {.word = "mirror", .read = read_mirror, .once = TRUE},
    {.word = "duration", .read = read_duration, .once = TRUE},
    {.word = "alias", .read = read_alias},
    {.word = "index", .read = read_index},
    {.word = "table", .read = read_table},
    {.word = "writer", .read = read_writer, .once = TRUE},
};

gboolean statements_read_line(Reader *reader, gboolean early, guint *seen)
{
    Parser *parser = &reader->parser;
    const char *place = parser_peek(parser);
    const char *invalid = NULL;
    if (!*place || *place == '#')
        return TRUE;
    if (!g_utf8_validate(place, -1, &invalid))
        return parser_fail(parser, invalid, "this is not UTF-8; save the file as UTF-8");

    const char *word = parser_word(parser, "a statement");
    for (guint i = 0; i < G_N_ELEMENTS(STATEMENTS); i++) {
        const Statement *statement = &STATEMENTS[i];
        if (strcmp(word, statement->word) != 0)
            continue;
        if (statement->early != early)
            return TRUE;
        if (statement->once && *seen & 1U << i)
            return parser_fail(parser, place, "a scheme has only one %s statement", word);
        *seen |= 1U << i;
        if (statement->read(reader) && *parser_peek(parser))
            parser_fail(parser, parser->at,
                        *parser->at == '#' ? "a comment needs a line of its own"
                                           : "expected the end of the line");
        return !parser->error;
    }
    g_autoptr(GString) known = g_string_new(NULL);
    for (guint i = 0; i < G_N_ELEMENTS(STATEMENTS); i++)
        g_string_append_printf(known, "%s%s", i ? ", " : "", STATEMENTS[i].word);
    return parser_fail(parser, place, "unknown statement '%s'; they are %s", word, known->str);
}
