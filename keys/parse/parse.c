#include "keys/parse/parse.h"

#include <string.h>

#include "base/error.h"
#include "keys/language/expr/shape.h"
#include "keys/language/index.h"
#include "keys/parse/field_type.h"
#include "keys/parse/parser.h"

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

static gboolean read_zone(Parser *parser)
{
    const char *place = parser_peek(parser);
    const char *name = parser_word(parser, "a zone, such as +08:00 or Asia/Shanghai");
    if (!name)
        return FALSE;
    g_autoptr(GError) failure = NULL;
    GTimeZone *zone = calendar_zone_parse(name, &failure);
    if (!zone)
        return parser_fail(parser, place, "%s", failure->message);
    g_time_zone_unref(parser->scheme->zone);
    parser->scheme->zone = zone;
    parser->scheme->zone_name = name;
    return TRUE;
}

static gboolean read_field(Parser *parser)
{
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

static gboolean read_let(Parser *parser)
{
    const char *place = parser_peek(parser);
    const char *name = parser_name(parser, "a name");
    const Expr *expr = name && parser_expect(parser, "=") ? parser_expression(parser) : NULL;
    if (!expr)
        return FALSE;
    const gint64 *setting = g_hash_table_lookup(parser->settings, name);
    if (setting) {
        expr = expr_new_constant(parser->scheme->nodes, value_number(*setting));
        g_hash_table_remove(parser->settings, name);
    }
    /* The node is the scheme's own, and nothing else sees it yet. */
    if (expr->kind == EXPR_CALL && !expr->name)
        ((Expr *)expr)->name = name;
    return parser_define(parser, place, name, expr);
}

static gboolean read_key(Parser *parser)
{
    parser->scheme->key_text = g_string_chunk_insert(parser->scheme->arena, parser_peek(parser));
    parser->scheme->key = parser_template(parser, line_end(parser));
    return parser->scheme->key != NULL;
}

static gboolean read_template_splits(Parser *parser, Splits *splits)
{
    const char *template = parser->at;
    const char *end = g_strrstr(template, " for ");
    if (!end)
        return parser_fail(
            parser, template,
            "expected TEMPLATE for i in A..B, at KEY..., hex N, decimal N or uniform N");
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

static gboolean read_listed_splits(Parser *parser, Splits *splits)
{
    splits->kind = SPLITS_LISTED;
    splits->listed = g_array_new(FALSE, FALSE, sizeof(Bytes));
    do {
        const char *place = parser_peek(parser);
        const Expr *key = parser_template(parser, NULL);
        if (!key || !expr_is_constant(key))
            return parser_fail(parser, place, "split keys cannot use a field");
        g_array_append_val(splits->listed, key->domain.first);
    } while (*parser_peek(parser));
    splits->last = splits->listed->len - 1;
    return TRUE;
}

static gboolean read_splits(Parser *parser)
{
    Splits *splits = &parser->scheme->splits;
    /* A template may begin with the word too. */
    gboolean has_counter = g_regex_match_simple(" for +\\S+ +in .*\\.\\.", parser->at, 0, 0);
    if (!has_counter && parser_accept(parser, "at "))
        return read_listed_splits(parser, splits);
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

static gboolean read_column(Parser *parser)
{
    const char *place = parser_peek(parser);
    Column column = {.name = parser_template(parser, NULL)};
    if (column.name && !shape_allows(&column.name->shape, ':'))
        return parser_fail(parser, place, "a column is named family:qualifier");
    column.value = column.name ? parser_template(parser, line_end(parser)) : NULL;
    if (column.value)
        g_array_append_val(parser->scheme->columns, column);
    return column.value != NULL;
}

static gboolean read_default(Parser *parser)
{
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

static gboolean read_value(Parser *parser)
{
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

static gboolean read_mirror(Parser *parser)
{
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
        return parser_fail(parser, place, "mirror needs two different fields of the same type");
    return mirror->as_given != mirror->swapped ||
           parser_fail(parser, place, "the two values of the flag must differ");
}

static gboolean read_duration(Parser *parser)
{
    return read_int_field_name(parser, &parser->scheme->duration_field);
}

static gboolean read_alias(Parser *parser)
{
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

static gboolean read_index(Parser *parser)
{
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

static gboolean read_table(Parser *parser)
{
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

static gboolean read_writer(Parser *parser)
{
    parser->scheme->writer = parser_name(parser, "the writer, such as phoenix");
    parser->scheme->writer_table =
        *parser_peek(parser) ? parser_rest(parser, "the writer's name for the table") : "";
    return !parser->error;
}

typedef struct {
    const char *word;
    gboolean (*read)(Parser *parser);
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

/* Reads the parser's line if it belongs to this pass: zones and fields are read `early`, and the
 * rest afterwards. `kinds_read` has a bit for each kind of statement that has been read. */
static gboolean read_line(Parser *parser, gboolean early, guint *kinds_read)
{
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
        if (statement->once && *kinds_read & 1U << i)
            return parser_fail(parser, place, "a scheme has only one %s statement", word);
        *kinds_read |= 1U << i;
        if (statement->read(parser) && *parser_peek(parser))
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

static gboolean read_pass(Parser *parser, char *const *lines, gboolean early)
{
    guint kinds_read = 0;
    for (guint i = 0; lines[i] && !parser->error; i++) {
        parser->line_number = i + 1;
        parser->line = parser->at = g_strchomp(lines[i]);
        read_line(parser, early, &kinds_read);
    }
    return !parser->error;
}

static gboolean read_settings(GHashTable *table, const char *const *settings, GError **error)
{
    for (; settings && *settings; settings++) {
        const char *equals = strchr(*settings, '=');
        gint64 number = 0;
        if (!equals || !bytes_to_number(bytes_of(equals + 1), &number))
            return user_fail(error, "--set takes NAME=NUMBER, not '%s'", *settings);
        g_hash_table_insert(table, g_strndup(*settings, (gsize)(equals - *settings)),
                            g_memdup2(&number, sizeof number));
    }
    return TRUE;
}

static void add_segments(Scheme *scheme, const Expr *expr)
{
    gboolean is_salt = scheme->salt && expr == scheme->salt;
    if (expr_calls(expr, "cat") && !is_salt) {
        for (guint i = 0; i < expr->arg_count; i++)
            add_segments(scheme, expr->args[i]);
    } else if (expr->shape.max_length > 0) {
        g_ptr_array_add(scheme->segment_store, (Expr *)expr);
    }
}

static gboolean finish(Parser *parser, const char *first_line, GError **error)
{
    Scheme *scheme = parser->scheme;
    const char *origin = parser->origin;
    g_autoptr(GList) unused = g_hash_table_get_keys(parser->settings);
    if (unused)
        return user_fail(error, "--set %s: the scheme %s has no `let` of that name",
                         (const char *)unused->data, origin);
    if (!scheme->key)
        return user_fail(error, "%s: the scheme has no key statement", origin);
    if (!scheme->key->fields)
        return user_fail(error, "%s: the key uses no field", origin);

    if (!field_type_check_series(scheme, origin, error))
        return FALSE;

    const Expr *salt = g_hash_table_lookup(parser->names, "salt");
    scheme->salt = salt && expr_contains(scheme->key, salt) ? salt : NULL;
    add_segments(scheme, scheme->key);
    scheme->segments = (const Expr *const *)scheme->segment_store->pdata;
    scheme->segment_count = scheme->segment_store->len;

    g_autofree char *name = g_path_get_basename(origin);
    if (g_str_has_suffix(name, ".scheme"))
        *strrchr(name, '.') = '\0';
    scheme->name = g_string_chunk_insert(scheme->arena, name);
    if (first_line && first_line[0] == '#')
        scheme->summary = g_strchug(g_string_chunk_insert(scheme->arena, first_line + 1));
    return TRUE;
}

static void define_limit(Parser *parser, const char *name, gint64 number)
{
    Expr *expr = expr_new_constant(parser->scheme->nodes, value_number(number));
    expr->name = name;
    parser_define(parser, NULL, name, expr);
}

Scheme *scheme_parse(const char *origin, Bytes text, const char *const *settings, GError **error)
{
    if (text.length && memchr(text.data, 0, text.length)) {
        user_fail(error, "%s: this is UTF-16 or binary; save the scheme as UTF-8", origin);
        return NULL;
    }
    g_autoptr(Scheme) scheme = scheme_new();
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) set = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_auto(GStrv) lines = bytes_split_lines(text);
    Parser parser = {.scheme = scheme, .names = names, .settings = set, .origin = origin};
    scheme->text = bytes_copy(scheme->arena, text).data;
    scheme->settings = g_strdupv((GStrv)settings);
    define_limit(&parser, "MAX", G_MAXINT64);
    define_limit(&parser, "MIN", G_MININT64);

    if (!read_settings(set, settings, error))
        return NULL;
    if (!read_pass(&parser, lines, TRUE) || !read_pass(&parser, lines, FALSE)) {
        g_propagate_error(error, parser.error);
        return NULL;
    }
    return finish(&parser, lines[0], error) ? g_steal_pointer(&scheme) : NULL;
}
