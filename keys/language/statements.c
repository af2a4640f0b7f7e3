/* The statements of a scheme file, and scheme_parse. */
#include <string.h>

#include "keys/error.h"
#include "keys/language/index.h"
#include "keys/language/parser.h"
#include "keys/language/shape.h"

enum {
    MAX_REGIONS = 1000000,
    MAX_PHONE_DIGITS = 18, /* so that int(phone) cannot overflow */
};

typedef struct {
    Parser parser;
    GHashTable *settings; /* let name -> gint64, each removed once it is used */
} Reader;

static const char *line_end(const Parser *parser)
{
    return parser->at + strlen(parser->at);
}

static gboolean define(Parser *parser, const char *place, const char *name, const Expr *expr)
{
    if (g_hash_table_contains(parser->names, name))
        return parser_fail(parser, place, "'%s' is already defined", name);
    return g_hash_table_insert(parser->names, g_strdup(name), (Expr *)expr);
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

static gboolean read_range(Parser *parser, gint64 *first, gint64 *last)
{
    const char *place = parser_peek(parser);
    return parser_constant(parser, first) && parser_expect(parser, "..") &&
           parser_constant(parser, last) &&
           (*first <= *last || parser_fail(parser, place, "the range ends before it starts"));
}

static gboolean read_zone(Reader *reader)
{
    Parser *parser = &reader->parser;
    const char *place = parser_peek(parser);
    const char *name = parser_word(parser, "a zone, such as +08:00 or Asia/Shanghai");
    if (!name)
        return FALSE;
    /* GLib would also take a path, and GMT+8 with POSIX's sign, which is the opposite of Java's. */
    gboolean is_area = g_ascii_isalpha(name[0]) && strchr(name, '/') && !strchr(name, '.');
    gboolean allowed = is_area || strchr("+-", name[0]) || strcmp(name, "UTC") == 0;
    GTimeZone *zone = allowed ? g_time_zone_new_identifier(name) : NULL;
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

/* The number in digits(N), text(N) and phone(N); 0 without one. */
static gboolean read_type_argument(Parser *parser, gint64 most, gint64 *number)
{
    *number = 0;
    if (!parser_accept(parser, "("))
        return TRUE;
    const char *place = parser_peek(parser);
    return parser_constant(parser, number) && parser_expect(parser, ")") &&
           ((*number >= 1 && *number <= most) ||
            parser_fail(parser, place, "this must be from 1 to %d", (int)most));
}

static gboolean read_field_type(Parser *parser, Field *field, Value *domain, Shape *shape)
{
    static const char *const names[] = {[FIELD_DIGITS] = "digits",
                                        [FIELD_PHONE] = "phone",
                                        [FIELD_TEXT] = "text",
                                        [FIELD_INT] = "int",
                                        [FIELD_TIME] = "time"};
    const char *place = parser_peek(parser);
    const char *type = parser_name(parser, "a type: digits, phone, text, int or time");
    gsize found = 0;
    while (found < G_N_ELEMENTS(names) && g_strcmp0(type, names[found]) != 0)
        found++;
    if (found == G_N_ELEMENTS(names))
        return parser_fail(parser, place, "the types are digits, phone, text, int and time");
    field->type = (FieldType)found;

    gint64 number = 0;
    *domain = value_unknown(field->type >= FIELD_INT ? VALUE_NUMBER : VALUE_TEXT);
    switch (field->type) {
    case FIELD_DIGITS:
    case FIELD_TEXT:
        if (!read_type_argument(parser, KEY_MAX_LENGTH, &number))
            return FALSE;
        *shape = shape_new((gsize)MAX(number, field->type == FIELD_DIGITS),
                           number ? (gsize)number : SHAPE_MAX_LENGTH,
                           field->type == FIELD_DIGITS ? G_CSET_DIGITS : NULL);
        return TRUE;
    case FIELD_PHONE:
        *shape = shape_new(1, MAX_PHONE_DIGITS, G_CSET_DIGITS);
        if (read_type_argument(parser, 999, &number) && number) {
            g_autofree char *code = g_strdup_printf("%d", (int)number);
            field->country = g_string_chunk_insert(parser->scheme->arena, code);
        }
        return !parser->error;
    case FIELD_INT:
        return !*parser_peek(parser) || read_range(parser, &domain->low, &domain->high);
    default:
        return TRUE;
    }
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
    if (!field->name || !read_field_type(parser, field, &domain, &shape))
        return FALSE;
    if (field->type == FIELD_TIME && scheme->time_field < 0)
        scheme->time_field = index;
    field->expr = expr_new_field(scheme->nodes, field->name, index, domain, shape);
    scheme->field_count++;
    return define(parser, place, field->name, field->expr) &&
           add_alias(parser, place, field->name, index);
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
    return define(parser, place, name, expr);
}

static gboolean read_key(Reader *reader)
{
    Parser *parser = &reader->parser;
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
    if (!name || !parser_expect(parser, "in") || !read_range(parser, &splits->first, &splits->last))
        return FALSE;
    if ((guint64)splits->last - (guint64)splits->first >= MAX_REGIONS)
        return parser_fail(parser, place, "that is more than %d regions", MAX_REGIONS);
    splits->kind = SPLITS_TEMPLATE;
    splits->counter = expr_new_counter(parser->scheme->nodes, name);
    if (!define(parser, place, name, splits->counter))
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
        return parser_fail(parser, place, "the regions must number from 2 to %d", MAX_REGIONS);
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
        return parser_fail(parser, place, "an index comes after the key");
    if (scheme->fields[field].type == FIELD_TIME || index_declared(scheme, field))
        return parser_fail(parser, place, "a time cannot have an index, nor any field two");
    Index index = index_by_convention(scheme, field);
    while (*parser_peek(parser))
        if (!read_index_clause(parser, &index))
            return FALSE;
    g_array_append_val(scheme->indexes, index);
    return TRUE;
}

typedef struct {
    const char *word;
    gboolean (*read)(Reader *reader);
    gboolean early; /* read in a first pass, so that it may stand anywhere in the file */
    gboolean once;
} Statement;

static const Statement STATEMENTS[] = {
    {.word = "zone", .read = read_zone, .early = TRUE, .once = TRUE},
    {.word = "field", .read = read_field, .early = TRUE},
    {.word = "let", .read = read_let},
    {.word = "key", .read = read_key, .once = TRUE},
    {.word = "splits", .read = read_splits, .once = TRUE},
    {.word = "column", .read = read_column},
    {.word = "mirror", .read = read_mirror, .once = TRUE},
    {.word = "duration", .read = read_duration, .once = TRUE},
    {.word = "alias", .read = read_alias},
    {.word = "index", .read = read_index},
};

/* `seen` has a bit for each kind of statement that has been read. */
static gboolean read_line(Reader *reader, gboolean early, guint *seen)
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
    return parser_fail(parser, place,
                       "unknown statement '%s'; they are zone, field, let, key, splits, column, "
                       "mirror, duration, alias and index",
                       word);
}

static gboolean read_pass(Reader *reader, char *const *lines, gboolean early)
{
    Parser *parser = &reader->parser;
    guint seen = 0;
    for (guint i = 0; lines[i] && !parser->error; i++) {
        parser->line_number = i + 1;
        parser->line = parser->at = g_strchomp(lines[i]);
        read_line(reader, early, &seen);
    }
    return !parser->error;
}

static gboolean read_settings(GHashTable *table, const char *const *settings, GError **error)
{
    for (; settings && *settings; settings++) {
        const char *equals = strchr(*settings, '=');
        gint64 number = 0;
        if (!equals || !bytes_to_number(bytes_of(equals + 1), &number))
            return keys_fail(error, "--set takes NAME=NUMBER, not '%s'", *settings);
        g_hash_table_insert(table, g_strndup(*settings, (gsize)(equals - *settings)),
                            g_memdup2(&number, sizeof number));
    }
    return TRUE;
}

/* Lines end in LF, CRLF or CR, and a byte order mark may come first. */
static GStrv split_lines(Bytes text)
{
    g_autoptr(GString) copy = g_string_new(NULL);
    bytes_append(copy, bytes_skip(text, bytes_has_prefix(text, bytes_of("\xEF\xBB\xBF")) ? 3 : 0));
    g_string_replace(copy, "\r\n", "\n", 0);
    return g_strsplit_set(copy->str, "\r\n", -1);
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

static gboolean finish(Reader *reader, const char *first_line, GError **error)
{
    Scheme *scheme = reader->parser.scheme;
    const char *origin = reader->parser.origin;
    g_autoptr(GList) unused = g_hash_table_get_keys(reader->settings);
    if (unused)
        return keys_fail(error, "--set %s: the scheme %s has no let of that name",
                         (const char *)unused->data, origin);
    if (!scheme->key)
        return keys_fail(error, "%s: the scheme has no key statement", origin);
    if (!scheme->key->fields)
        return keys_fail(error, "%s: the key uses no field", origin);

    const Expr *salt = g_hash_table_lookup(reader->parser.names, "salt");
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
    define(parser, NULL, name, expr);
}

Scheme *scheme_parse(const char *origin, Bytes text, const char *const *settings, GError **error)
{
    if (text.length && memchr(text.data, 0, text.length)) {
        keys_fail(error, "%s: this is UTF-16 or binary; save the scheme as UTF-8", origin);
        return NULL;
    }
    g_autoptr(Scheme) scheme = scheme_new();
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) set = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_auto(GStrv) lines = split_lines(text);
    Reader reader = {{.scheme = scheme, .names = names, .origin = origin}, set};
    scheme->text = bytes_copy(scheme->arena, text).data;
    scheme->settings = g_strdupv((GStrv)settings);
    define_limit(&reader.parser, "MAX", G_MAXINT64);
    define_limit(&reader.parser, "MIN", G_MININT64);

    if (!read_settings(set, settings, error))
        return NULL;
    if (!read_pass(&reader, lines, TRUE) || !read_pass(&reader, lines, FALSE)) {
        g_propagate_error(error, reader.parser.error);
        return NULL;
    }
    return finish(&reader, lines[0], error) ? g_steal_pointer(&scheme) : NULL;
}
