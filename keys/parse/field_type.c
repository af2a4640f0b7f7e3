#include "keys/parse/field_type.h"

#include <string.h>

#include "base/error.h"
#include "keys/values/point_value.h"

enum {
    MAX_PHONE_DIGITS = 18, /* so that int(phone) cannot overflow */
    MAX_ID_WIDTH = 8,
};

static gboolean range_follows(Parser *parser)
{
    const char *rest = parser_peek(parser);
    return *rest && !g_str_equal(rest, "null") && !g_str_has_prefix(rest, "null ") &&
           !g_str_has_prefix(rest, "called ");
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

/* The bytes that a text never holds, so that a key splits in only one way. */
static gboolean read_without(Parser *parser, Shape *shape)
{
    if (!parser_accept(parser, "without"))
        return TRUE;
    const char *place = parser_peek(parser);
    const Expr *bytes = parser_expression(parser);
    if (!bytes || !expr_is_constant(bytes) || bytes->domain.type != VALUE_TEXT)
        return parser_fail(parser, place, "expected text in quotes, such as \"_\"");
    shape_forbid(shape, bytes->domain.first);
    return TRUE;
}

/* They are years in UTC, so that the field does not depend on where the zone statement is. */
static gboolean read_years(Parser *parser, Value *domain)
{
    const char *place = parser_peek(parser);
    gint64 years[2];
    Span spans[2];
    if (!parser_range(parser, &years[0], &years[1]))
        return FALSE;
    for (gsize i = 0; i < G_N_ELEMENTS(years); i++)
        if (years[i] < 1000 || years[i] > 9000 ||
            !calendar_span(calendar_utc(), &(Civil){{(int)years[i], 1, 1}}, UNIT_YEAR, &spans[i]))
            return parser_fail(parser, place, "these must be years from 1000 to 9000");
    *domain = value_range(spans[0].first, spans[1].last);
    return TRUE;
}

static gboolean read_plain_type(Parser *parser, Field *field, Value *domain, Shape *shape)
{
    static const struct {
        const char *name;
        FieldType type;
        const char *alphabet; /* of a text; NULL allows every byte */
        gint64 length;        /* if it is always the same */
    } types[] = {
        {"digits", FIELD_DIGITS, G_CSET_DIGITS, 0},
        {"phone", FIELD_PHONE, G_CSET_DIGITS, 0},
        {"text", FIELD_TEXT, NULL, 0},
        {"hex", FIELD_TEXT, G_CSET_DIGITS "abcdef", 0},
        {"uuid", FIELD_TEXT, G_CSET_DIGITS "abcdef-", 36},
        {"int", FIELD_INT, NULL, 0},
        {"time", FIELD_TIME, NULL, 0},
    };
    const char *place = parser_peek(parser);
    const char *type = parser_name(parser, "a type: digits, phone, text, hex, uuid, int or time");
    gsize found = 0;
    while (found < G_N_ELEMENTS(types) && g_strcmp0(type, types[found].name) != 0)
        found++;
    if (found == G_N_ELEMENTS(types))
        return parser_fail(parser, place,
                           "the types are digits, phone, text, hex, uuid, int and time");
    field->type = types[found].type;

    const char *alphabet = types[found].alphabet;
    gint64 number = types[found].length;
    *domain = value_unknown(field->type >= FIELD_INT ? VALUE_NUMBER : VALUE_TEXT);
    switch (field->type) {
    case FIELD_DIGITS:
    case FIELD_TEXT:
        if (!number && !read_type_argument(parser, KEY_MAX_LENGTH, &number))
            return FALSE;
        *shape = shape_new((gsize)MAX(number, alphabet != NULL),
                           number ? (gsize)number : SHAPE_MAX_LENGTH, alphabet);
        return alphabet || read_without(parser, shape);
    case FIELD_PHONE:
        *shape = shape_new(1, MAX_PHONE_DIGITS, alphabet);
        if (read_type_argument(parser, 999, &number) && number) {
            g_autofree char *code = g_strdup_printf("%d", (int)number);
            field->country = g_string_chunk_insert(parser->scheme->arena, code);
        }
        return !parser->error;
    case FIELD_INT:
        return !range_follows(parser) || parser_range(parser, &domain->low, &domain->high);
    default:
        return !range_follows(parser) || read_years(parser, domain);
    }
}

/* After `as`: a value type, and a length unless the type has one. */
static gboolean read_format(Parser *parser, Field *field, Value *domain, Shape *shape)
{
    const char *place = parser_peek(parser);
    g_autofree char *name = g_strndup(place, strcspn(place, " \t("));
    g_autoptr(GError) failure = NULL;
    CellType type;
    if (!cell_type_parse(name, &type, &failure) || type.compression)
        return parser_fail(parser, place, "%s",
                           failure ? failure->message : "a field cannot be compressed");
    parser->at += strlen(name);
    gint64 length = (gint64)type.base->width;
    if (!length && !read_type_argument(parser, KEY_MAX_LENGTH, &length))
        return FALSE;
    field->type = FIELD_TEXT;
    field->format = type.base;
    *domain = value_unknown(VALUE_TEXT);
    *shape = shape_new((gsize)length, length ? (gsize)length : SHAPE_MAX_LENGTH, NULL);
    return read_without(parser, shape);
}

/* The field types of a time series: id(N), tags(N,N) and points(FAMILY). */
static gboolean series_type_follows(Parser *parser)
{
    const char *rest = parser_peek(parser);
    return g_str_has_prefix(rest, "id(") || g_str_has_prefix(rest, "tags(") ||
           g_str_has_prefix(rest, "points(");
}

static gboolean read_width(Parser *parser, gsize *width)
{
    const char *place = parser_peek(parser);
    gint64 number = 0;
    if (!parser_constant(parser, &number))
        return FALSE;
    *width = (gsize)number;
    return (number >= 1 && number <= MAX_ID_WIDTH) ||
           parser_fail(parser, place, "an id has 1 to %d bytes", MAX_ID_WIDTH);
}

/* As field_type_read, for the scheme's next field. */
static gboolean read_series_type(Parser *parser, Field *field, Value *domain, Shape *shape)
{
    Scheme *scheme = parser->scheme;
    Series *series = &scheme->series;
    const char *place = parser_peek(parser);
    int *index = &series->value_field;
    gsize width = 0;
    if (parser_accept(parser, "id(")) {
        index = &series->id_field;
        read_width(parser, &width);
    } else if (parser_accept(parser, "tags(")) {
        index = &series->tags_field;
        if (read_width(parser, &series->tags.tag) && parser_expect(parser, ","))
            read_width(parser, &series->tags.value);
    } else if (parser_expect(parser, "points(")) {
        series->family = parser_name(parser, "the family that holds the points");
        field->format = &POINT_VALUE_TYPE;
    }
    if (parser->error || !parser_expect(parser, ")"))
        return FALSE;
    if (*index >= 0)
        return parser_fail(parser, place, "a scheme has only one field of this type");
    *index = scheme->field_count;
    field->type = FIELD_TEXT;
    *domain = value_unknown(VALUE_TEXT);
    *shape = shape_new(width, width ? width : SHAPE_MAX_LENGTH, NULL);
    if (!scheme->names && !field->format)
        scheme->names = id_names_new();
    return TRUE;
}

gboolean field_type_check_series(const Scheme *scheme, const char *origin, GError **error)
{
    if (!scheme->series.family)
        return TRUE;
    gboolean fits = scheme->key->fields & scheme_time_bit(scheme) &&
                    !(scheme->key->fields & 1U << scheme->series.value_field) &&
                    scheme->columns->len == 0;
    return fits ||
           user_fail(error,
                     "%s: a scheme with points must have the time in its key. It cannot have the "
                     "points' value in the key, and it cannot have a column statement",
                     origin);
}

gboolean field_type_read(Parser *parser, Field *field, Value *domain, Shape *shape)
{
    if (series_type_follows(parser))
        return read_series_type(parser, field, domain, shape);
    if (!(parser_accept(parser, "as ") ? read_format : read_plain_type)(parser, field, domain,
                                                                        shape))
        return FALSE;
    field->nullable = parser_accept(parser, "null");
    if (parser_accept(parser, "called "))
        field->writer_name = parser_rest(parser, "the name that the writer gives it");
    return !parser->error;
}
