/* Writes a query as text. query.h declares these functions, and query.c reads the text back. */
#include "keys/query/query.h"

#include <string.h>

#include "base/escape.h"

/* As condition_add_words gives them; none if the query does not test the field. */
static GPtrArray *words_of(const Scheme *scheme, const Query *query, int field)
{
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    Condition condition = query_condition(scheme, query, field);
    if (!record_get(&query->record, field) || query->key.length)
        return words;
    if (field == scheme->series.tags_field)
        condition.value = value_text(condition.value.first);
    condition_add_words(scheme, field, &condition, words);
    return words;
}

/* The caller frees it. With `is_spaced`, it is for people: f:price >400. */
static char *column_word(const Query *query, guint index, gboolean is_spaced)
{
    const ColumnCondition *condition = &g_array_index(query->columns, ColumnCondition, index);
    GString *word = g_string_new(NULL);
    column_condition_append_name(condition, word);
    gsize sign = word->len;
    column_condition_append_test(condition, word);
    if (is_spaced && column_condition_asks_for_none(condition))
        g_string_append(g_string_truncate(word, sign), " empty or missing");
    else if (is_spaced)
        g_string_insert_c(g_string_erase(word, (gssize)sign, word->str[sign] == '='), (gssize)sign,
                          ' ');
    return g_string_free(word, FALSE);
}

char *query_describe(const Scheme *scheme, const Query *query)
{
    GString *text = g_string_new(NULL);
    for (int i = 0; i < scheme->field_count; i++) {
        g_autoptr(GPtrArray) words = words_of(scheme, query, i);
        for (guint w = 0; w < words->len; w++) {
            const char *word = words->pdata[w];
            const char *name =
                i == scheme->time_field ? period_kind(&query->period) : scheme->fields[i].name;
            g_string_append_printf(text, "%s%s %s", text->len ? ", " : "", name,
                                   word + (*word == '='));
        }
    }
    for (guint i = 0; i < query->columns->len; i++) {
        g_autofree char *word = column_word(query, i, TRUE);
        g_string_append_printf(text, "%s%s", text->len ? ", " : "", word);
    }
    if (query->key.length)
        escape_append(g_string_append(text, "the row key "), query->key, ESCAPE_KEY);
    else if (scheme->time_field >= 0 && !query->has_period)
        g_string_append(text, text->len ? ", at any time" : "every row");
    return g_string_free(text, FALSE);
}

static void add_argument(const Scheme *scheme, const char *text, GStrvBuilder *all)
{
    g_autoptr(GString) word = g_string_new(text);
    if (!query_check_one_condition(scheme, text, NULL))
        g_string_replace(word, " ", "\\x20", 0);
    g_strv_builder_add(all, word->str);
}

GStrv query_arguments(const Scheme *scheme, const Query *query)
{
    g_autoptr(GStrvBuilder) all = g_strv_builder_new();
    for (int i = 0; i < scheme->field_count; i++) {
        g_autoptr(GPtrArray) words = words_of(scheme, query, i);
        for (guint w = 0; w < words->len; w++) {
            g_autofree char *word = g_strconcat(scheme->fields[i].name, words->pdata[w], NULL);
            add_argument(scheme, word, all);
        }
    }
    for (guint i = 0; i < query->columns->len; i++) {
        g_autofree char *word = column_word(query, i, FALSE);
        add_argument(scheme, word, all);
    }
    if (query->key.length) {
        g_autoptr(GString) word = g_string_new(QUERY_KEY_WORD);
        escape_append(word, query->key, ESCAPE_KEY);
        g_strv_builder_add(all, word->str);
    }
    return g_strv_builder_end(all);
}

/* So that a line splits into the same words again. */
static void append_as_one_word(GString *line, const char *text)
{
    escape_append_marks(line, text, " '\"");
}

char *query_line(const Scheme *scheme, const Query *query)
{
    GString *line = g_string_new(NULL);
    for (int i = 0; i < scheme->field_count; i++) {
        const Field *field = &scheme->fields[i];
        g_autoptr(GPtrArray) words = words_of(scheme, query, i);
        for (guint w = 0; w < words->len; w++) {
            char *word = words->pdata[w];
            gboolean is_phone = i == query_first_field(scheme) && field_holds_digits(field) &&
                                !query->record.values[i].compared &&
                                strlen(word + 1) >= QUERY_MIN_PHONE_DIGITS;
            gboolean bare =
                is_phone || (i == scheme->time_field && !period_needs_name(&query->period));
            g_string_append_printf(line, "%s%s", line->len ? " " : "", bare ? "" : field->name);
            if (field->type == FIELD_TEXT)
                append_as_one_word(line, word);
            else if (bare)
                g_string_append(line, word + 1);
            else
                g_string_append(line, g_strdelimit(word, " ", 'T'));
        }
    }
    for (guint i = 0; i < query->columns->len; i++) {
        g_autofree char *word = column_word(query, i, FALSE);
        append_as_one_word(g_string_append(line, line->len ? " " : ""), word);
    }
    if (query->key.length) {
        g_autofree char *key = escape(query->key, ESCAPE_KEY);
        append_as_one_word(g_string_append(line, QUERY_KEY_WORD), key);
    }
    return g_string_free(line, FALSE);
}
