#include "keys/query/query.h"

#include <string.h>

#include "base/error.h"
#include "base/escape.h"
#include "keys/language/decode.h"
#include "keys/language/scheme.h"
#include "keys/query/named.h"
#include "keys/query/open_ends.h"
#include "keys/query/typed.h"
#include "keys/values/types.h"

/* It is meant as a period even if it is not a valid one, as 2019-02-30 is not. */
#define DATE_IN_FIGURES "^(19|20)\\d\\d([-/.]\\d\\d?[-/.]\\d\\d?($| \\d\\d?:)|年\\d\\d?月份?$)"

enum {

    /* After this many national digits, a further word can only be meant as the period. */
    WHOLE_PHONE_DIGITS = 11,
    MAX_LINE_LENGTH = 4096,
    MAX_PERIOD_WORDS = 12,
};

int query_first_field(const Scheme *scheme)
{
    int first = scheme->time_field == 0 ? 1 : 0;
    return first < scheme->field_count ? first : -1;
}

gboolean query_may_begin_with(const Scheme *scheme, char letter)
{
    int first = query_first_field(scheme);
    if (first < 0 || scheme->fields[first].type != FIELD_TEXT)
        return FALSE;
    const BaseType *format = scheme->fields[first].format;
    if (first == scheme->series.id_field)
        return TRUE;
    if (!format)
        return shape_allows(&scheme->fields[first].expr->shape, letter);
    gboolean is_hex = format == HEX_TYPE || g_str_equal(format->name, "uuid");
    return is_hex ? g_ascii_isxdigit(letter) : format->in_text && !format->is_time;
}

typedef struct {
    ConditionReader conditions;
    Query *query;
    gboolean separate; /* the words are a command's arguments, and not those of one typed line */
} QueryReader;

Condition query_condition(const Scheme *scheme, const Query *query, int field)
{
    return (Condition){query->record.values[field],
                       field == scheme->time_field ? query->period : query->other_periods[field]};
}

static gboolean add_condition(const QueryReader *reader, int field, Relation relation,
                              const char *text, GError **error)
{
    const Scheme *scheme = reader->conditions.scheme;
    Query *query = reader->query;
    Condition condition = {0};
    gboolean is_id = field == scheme->series.id_field;
    if ((is_id || field == scheme->series.tags_field) && relation != RELATION_EQUAL)
        return user_fail(error, "%s is stored as ids, which do not sort as their names do; use =",
                         scheme->fields[field].name);
    if (field == scheme->series.tags_field)
        return named_add_tags(scheme, text, query->arena, &query->record, error);
    if (is_id ? !named_read_id(scheme, text, query->arena, &condition.value, error)
              : !condition_parse(&reader->conditions, field, relation, text, &condition, error))
        return FALSE;
    Condition before = query_condition(scheme, query, field);
    if (record_get(&query->record, field) &&
        !condition_add(&scheme->fields[field], &condition, &before, error))
        return FALSE;
    record_set(&query->record, field, condition.value);
    query->has_period |= field == scheme->time_field;
    *(field == scheme->time_field ? &query->period : &query->other_periods[field]) =
        condition.period;
    return TRUE;
}

static gboolean set_field(const QueryReader *reader, int field, const char *text, GError **error)
{
    return add_condition(reader, field, RELATION_EQUAL, text, error);
}

/* In UTC, so that a time at a change of the clocks counts too, and gets its own error. */
static gboolean is_period(const QueryReader *reader, const char *text)
{
    const PeriodReader periods = {.zone = calendar_utc(),
                                  .now = reader->conditions.now,
                                  .is_named = reader->conditions.is_named};
    Period period;
    return period_parse_typed(text, &periods, &period, NULL);
}

/* Where the period starts in "PHONE PERIOD": the longest ending that is a period, or looks like a
 * mistyped one. NULL if the whole line is the phone. */
static const char *find_period(const QueryReader *reader, const Field *field, const char *line,
                               GError **error)
{
    const char *meant = NULL;
    for (const char *at = line; (at = strpbrk(at, " ,")); at++) {
        const char *rest = at + strspn(at, " ,");
        g_autofree char *before = g_strndup(line, (gsize)(at - line));
        g_autofree char *phone = typed_phone(before, field->country, NULL);
        gsize digits = phone ? strlen(phone) : 0;
        gboolean comma = memchr(at, ',', (gsize)(rest - at)) != NULL;
        gboolean whole = phone && digits >= WHOLE_PHONE_DIGITS && !g_str_has_prefix(phone, "00");
        gboolean bare_year = strlen(rest) == 4 && bytes_are_digits(bytes_of(rest));
        if (is_period(reader, rest) && (comma || digits >= QUERY_MIN_PHONE_DIGITS)) {
            if (comma || !bare_year || !strchr(before, ' '))
                return rest;
            if (whole && !meant) {
                user_fail(error, "is %s a year, or part of the phone? Put a comma before a year",
                          rest);
                return NULL;
            }
        } else if (!meant && *rest && (comma || whole || period_resembles(rest))) {
            meant = rest;
        }
    }
    return meant;
}

/* Whether words that should begin with the first field are a period and nothing else. */
static gboolean is_only_period(const QueryReader *reader, const Field *field, const char *line)
{
    if (!field_holds_digits(field))
        return is_period(reader, line) || g_regex_match_simple(DATE_IN_FIGURES, line, 0, 0);
    /* 201902 alone is as likely to be a short phone number. */
    if (bytes_are_digits(bytes_of(line)) && strlen(line) >= QUERY_MIN_PHONE_DIGITS)
        return FALSE;
    return is_period(reader, line) || period_resembles(line);
}

/* The words that name no field. */
static gboolean set_positional(const QueryReader *reader, GStrv words, GError **error)
{
    const Scheme *scheme = reader->conditions.scheme;
    const Query *query = reader->query;
    int first = query_first_field(scheme);
    g_autofree char *joined = g_strjoinv(" ", words);
    g_autofree char *line = typed_normalise(joined);
    gboolean wants_first = first >= 0 && !record_get(&query->record, first);
    if (scheme->time_field < 0 || query->has_period)
        return wants_first
                   ? set_field(reader, first, joined, error)
                   : user_fail(error,
                               "it is not clear which field '%s' is for; give it as NAME=VALUE",
                               line);
    if (wants_first && scheme->fields[first].type == FIELD_TEXT && g_strv_length(words) == 2 &&
        g_ascii_isalpha(*line) && is_period(reader, line) && is_period(reader, words[1]))
        return user_fail(error, "is %s a month, or the %s? Write %s=%s, or the month as yyyy-MM",
                         words[0], scheme->fields[first].name, scheme->fields[first].name,
                         words[0]);
    if (!wants_first || is_only_period(reader, &scheme->fields[first], line))
        return set_field(reader, scheme->time_field, line, error);

    const Field *field = &scheme->fields[first];
    if (!field_holds_digits(field) || (reader->separate && g_strv_length(words) == 2)) {
        g_autofree char *rest = g_strjoinv(" ", words + 1);
        return set_field(reader, first, words[0], error) &&
               (!words[1] || set_field(reader, scheme->time_field, rest, error));
    }

    GError *failure = NULL;
    const char *period = find_period(reader, field, line, &failure);
    g_autofree char *phone = g_strndup(line, period ? (gsize)(period - line) : strlen(line));
    return call_succeeded(&failure, error) && set_field(reader, first, g_strchomp(phone), error) &&
           (!period || set_field(reader, scheme->time_field, period, error));
}

static int field_named(const Scheme *scheme, const char *name)
{
    int field = scheme_field_named(scheme, name);
    g_autofree char *normal = field < 0 ? typed_normalise(name) : NULL;
    return normal ? scheme_field_named(scheme, normal) : field;
}

/* Whether the word has the name of a field or a column before a sign. */
static gboolean names_field(const Scheme *scheme, const char *word)
{
    g_auto(TypedCondition) typed = typed_condition(word);
    return *typed.sign && (field_named(scheme, typed.name) >= 0 || scheme_tag_named(scheme, word) ||
                           column_name_is_plain(typed.name));
}

/* The sign may begin the next word, as in `dur > 60`. */
static gboolean starts_condition(const char *const *words)
{
    if (!words[0] || typed_has_sign(words[0]))
        return words[0] != NULL;
    g_auto(TypedCondition) next = typed_condition(words[1] ? words[1] : "");
    return *next.sign && !*next.name;
}

static gboolean fail_no_field(const Scheme *scheme, const char *name, GError **error)
{
    if (scheme->series.tags_field >= 0)
        return user_fail(error, "there is no field '%s'; a tag is given as tag.NAME=VALUE", name);
    g_autofree char *names = scheme_field_names(scheme, G_MAXUINT32);
    int first = query_first_field(scheme);
    g_autofree char *advice =
        first >= 0 && scheme->fields[first].type == FIELD_TEXT
            ? g_strdup_printf(". If the value contains =, < or >, write %s=VALUE",
                              scheme->fields[first].name)
            : g_strdup("");
    return user_fail(error, "the scheme %s has no field '%s'; it has %s%s", scheme->name, name,
                     names, advice);
}

/* Adds the words that carry on a period, as in `time=Feb 2019` or `time>2019-02-13 12:00 +08:00`. A
 * number after a whole period is left for the first field. */
static void take_rest_of_period(const QueryReader *reader, const char *const **words,
                                GString *value)
{
    g_autoptr(GString) longer = g_string_new(value->str);
    const char *const *start = *words;
    for (const char *const *word = start + 1;
         *word && !starts_condition(word) && word - start < MAX_PERIOD_WORDS; word++) {
        g_string_append_printf(longer, " %s", *word);
        gboolean is_number = !(*word)[strspn(*word, G_CSET_DIGITS)];
        gboolean is_clock =
            word == *words + 1 && g_regex_match_simple("^\\d\\d?:", *word, G_REGEX_RAW, 0);
        if (is_clock ||
            (is_period(reader, longer->str) && !(is_number && is_period(reader, value->str)))) {
            g_string_assign(value, longer->str);
            *words = word;
        }
    }
}

gboolean query_check_one_condition(const Scheme *scheme, const char *value, GError **error)
{
    g_auto(GStrv) words = g_strsplit(value, " ", -1);
    for (guint i = 1; words[0] && words[i]; i++)
        if (names_field(scheme, words[i]))
            return user_fail(error,
                             "give '%s' outside the quotes. If it is a part of the value, write "
                             "the space before it as \\x20",
                             words[i]);
    return TRUE;
}

/* Takes a condition from `*words`, and leaves that at its last word. */
static gboolean take_condition(const QueryReader *reader, const char *const **words, GError **error)
{
    const Scheme *scheme = reader->conditions.scheme;
    g_autoptr(GString) text = g_string_new(**words);
    if (!typed_has_sign(text->str))
        g_string_append_printf(text, " %s", *++*words);
    g_auto(TypedCondition) typed = typed_condition(text->str);
    gboolean is_spaced = g_str_has_suffix(typed.name, " ");
    const char *tag = scheme_tag_named(scheme, g_strchomp(typed.name));
    int field = tag ? scheme->series.tags_field : field_named(scheme, typed.name);
    if (field < 0 && !strchr(typed.name, ':'))
        return fail_no_field(scheme, typed.name, error);
    Relation relation = RELATION_EQUAL;
    if (!relation_named(typed.sign, &relation))
        return user_fail(error, "a query cannot use %s; it can use =, <, <=, > and >=", typed.sign);

    /* `name=` by itself asks for an empty value. */
    g_autoptr(GString) value =
        g_string_new(typed.value + (is_spaced ? strspn(typed.value, " ") : 0));
    if (value->len == 0 && (is_spaced || relation != RELATION_EQUAL) && (*words)[1] &&
        !starts_condition(*words + 1))
        g_string_append(value, *++*words);
    if (tag)
        g_string_prepend(g_string_prepend_c(value, '='), tag);
    /* A column's type is not known yet, so a date must stand before a time of day. */
    if (field < 0 ? !bytes_are_digits(bytes_of(value->str)) && is_period(reader, value->str)
                  : scheme->fields[field].type == FIELD_TIME)
        take_rest_of_period(reader, words, value);
    if (!query_check_one_condition(scheme, value->str, error))
        return FALSE;
    return field < 0 ? column_conditions_add(reader->query->columns, typed.name, relation,
                                             value->str, reader->query->arena, error)
                     : add_condition(reader, field, relation, value->str, error);
}

gboolean query_names_column(const char *const *words)
{
    for (; *words; words++) {
        g_auto(TypedCondition) typed = typed_condition(*words);
        if (starts_condition(words) && strchr(typed.name, ':'))
            return TRUE;
    }
    return FALSE;
}

gboolean query_move_to_field(const Scheme *scheme, Query *query, guint condition, int field,
                             gint64 now, GError **error)
{
    const ColumnCondition moved = g_array_index(query->columns, ColumnCondition, condition);
    const QueryReader reader = {{scheme, now, query->arena, TRUE}, query, TRUE};
    g_autofree char *text = escape(moved.text, ESCAPE_VALUE);
    g_array_remove_index(query->columns, condition);
    return add_condition(&reader, field, moved.relation, text, error);
}

static gboolean is_among(const char *word, const char *const *list)
{
    g_autofree char *lower = g_ascii_strdown(word, -1);
    return g_strv_contains(list, lower);
}

/* The conditions are read first. Words on two sides of a condition are never joined into one value.
 */
static gboolean read_fields(const QueryReader *reader, const char *const *words, GError **error)
{
    static const char *const ands[] = {"and", "&&", "且", "并且", NULL};
    static const char *const ors[] = {"or", "||", "not", "或", "或者", NULL};
    QueryReader named = *reader;
    named.conditions.is_named = TRUE;
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    g_autoptr(GStrvBuilder) run = g_strv_builder_new();
    gsize length = 0;
    for (const char *const *word = words; *word; word++) {
        gboolean joins = word > words && starts_condition(word + 1);
        if (starts_condition(word)) {
            g_ptr_array_add(runs, g_strv_builder_end(run));
            if (!take_condition(&named, &word, error))
                return FALSE;
        } else if (joins && is_among(*word, ors)) {
            return user_fail(error,
                             "a query cannot use '%s', because a row must meet all its conditions",
                             *word);
        } else if (!joins || !is_among(*word, ands)) {
            g_strv_builder_add(run, *word);
            length += strlen(*word) + 1;
        }
    }
    g_ptr_array_add(runs, g_strv_builder_end(run));
    if (length > MAX_LINE_LENGTH)
        return user_fail(error, "the query is longer than %d bytes", MAX_LINE_LENGTH);
    for (guint i = 0; i < runs->len; i++)
        if (*(GStrv)runs->pdata[i] && !set_positional(reader, runs->pdata[i], error))
            return FALSE;
    open_ends_limit(reader->conditions.scheme, &reader->query->record);
    return TRUE;
}

/* FALSE if none of the table's schemes has the layout of this key. */
static gboolean read_key(const QueryReader *reader, const char *text, Bytes *key, Decoded *decoded)
{
    GStringChunk *arena = reader->query->arena;
    return escape_parse(arena, text, key, NULL) && key->length > 0 &&
           key->length <= KEY_MAX_LENGTH &&
           decode_key_by_any(reader->conditions.scheme, *key, arena, decoded);
}

static gboolean has_separator(const Scheme *scheme)
{
    for (guint i = 0; i < scheme->segment_count; i++)
        if (expr_is_constant(scheme->segments[i]) &&
            !bytes_equal(scheme->segments[i]->domain.first, bytes_of(" ")))
            return TRUE;
    return FALSE;
}

/* Whether a part of the key takes only some characters, as a number or a date does. */
static gboolean has_strict_part(const Scheme *scheme)
{
    for (guint i = 0; i < scheme->segment_count; i++)
        if (!expr_is_constant(scheme->segments[i]) &&
            !shape_allows(&scheme->segments[i]->shape, 'z'))
            return TRUE;
    return FALSE;
}

/* Of words that have the layout of a key. If they are also a query, a script gets the query, unless
 * the key's salt proves otherwise; someone who types a separator or an escape of the key has pasted
 * it. Many layouts take almost any text, so a wrong query is not a key for that reason alone. */
static gboolean means_key(const QueryReader *reader, const char *const *words,
                          const Decoded *decoded, gboolean is_query)
{
    const Scheme *scheme = reader->conditions.scheme;
    gboolean has_sign = FALSE;
    gboolean has_field = FALSE;
    for (const char *const *word = words; *word; word++) {
        has_sign |= typed_has_sign(*word);
        has_field |= names_field(scheme, *word);
    }
    if (decoded->check == SALT_RIGHT && scheme->salt)
        return TRUE;
    if (has_field || (is_query && (reader->separate || scheme->segment_count == 1)))
        return FALSE;
    if (words[0] && strstr(words[0], "\\x"))
        return TRUE;
    if (is_query)
        return has_separator(scheme);
    return has_strict_part(scheme) || (!has_sign && (!words[1] || has_separator(scheme)));
}

static Query *parse(const Scheme *scheme, const char *const *words, gboolean separate, gint64 now,
                    GError **error)
{
    g_autoptr(Query) query = g_new0(Query, 1);
    query->arena = g_string_chunk_new(64);
    query->columns = g_array_new(FALSE, FALSE, sizeof(ColumnCondition));
    const QueryReader reader = {{scheme, now, query->arena, FALSE}, query, separate};
    g_autofree char *whole = g_strjoinv(" ", (GStrv)words);
    gboolean named_key = g_str_has_prefix(whole, QUERY_KEY_WORD);
    g_autoptr(GError) failure = NULL;
    if (named_key)
        user_fail(&failure, "this is not a row key of the scheme %s; `get` reads any row",
                  scheme->name);
    else
        read_fields(&reader, words, &failure);

    /* A binary key may have a colon and a sign by chance, and so read as one such condition. */
    gboolean is_query =
        !failure && (!query->columns->len || words[1] || scheme->segment_count == 1);
    Bytes key;
    Decoded decoded = {0};
    if (read_key(&reader, whole + (named_key ? strlen(QUERY_KEY_WORD) : 0), &key, &decoded) &&
        (named_key || means_key(&reader, words, &decoded, is_query))) {
        *query = (Query){.record = decoded.record,
                         .key = key,
                         .columns = g_array_set_size(query->columns, 0),
                         .arena = query->arena};
    } else if (!call_succeeded(&failure, error)) {
        return NULL;
    }
    return g_steal_pointer(&query);
}

Query *query_from_arguments(const Scheme *scheme, const char *const *arguments, gint64 now,
                            GError **error)
{
    return parse(scheme, arguments, TRUE, now, error);
}

Query *query_from_line(const Scheme *scheme, const char *line, gint64 now, GError **error)
{
    g_auto(GStrv) words = typed_words(line);
    return parse(scheme, (const char *const *)words, FALSE, now, error);
}

void query_free(Query *query)
{
    g_array_unref(query->columns);
    g_string_chunk_free(query->arena);
    g_free(query);
}

Plan *query_plan(const Scheme *scheme, const Query *query, GError **error)
{
    return query->key.length ? plan_for_key(scheme, query->key)
                             : plan_new(scheme, &query->record, error);
}
