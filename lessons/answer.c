#include "lessons/answer.h"

#include <string.h>

#include "base/error.h"
#include "base/escape.h"
#include "keys/query/period.h"
#include "keys/query/typed.h"

/* The country code of the demo's phones. */
#define COUNTRY "86"

static char *read_number(const char *text, GError **error)
{
    g_autofree char *digits = text_replace(text, ",", "");
    gint64 number = 0;
    if (bytes_to_number(bytes_of(digits), &number))
        return g_strdup_printf("%" G_GINT64_FORMAT, number);
    user_fail(error, "'%s' is not a whole number", text);
    return NULL;
}

static char *read_phone(const char *text, GError **error)
{
    return typed_phone(text, COUNTRY, error);
}

static char *read_period(const char *text, GError **error)
{
    Period period;
    if (!period_parse(text, calendar_utc(), &period, error))
        return NULL;
    GString *out = g_string_new(NULL);
    period_append(out, &period);
    return g_string_free(out, FALSE);
}

/* With or without the quotes of a shell command. */
static char *read_key(const char *text, GError **error)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(64);
    gsize length = strlen(text);
    gboolean quoted = length > 2 && strchr("'\"", text[0]) && text[length - 1] == text[0];
    g_autofree char *bare = quoted ? g_strndup(text + 1, length - 2) : g_strdup(text);
    Bytes key;
    return escape_parse(arena, bare, &key, error) ? escape(key, ESCAPE_KEY) : NULL;
}

static char *read_word(const char *text, GError **error G_GNUC_UNUSED)
{
    return g_ascii_strdown(text, -1);
}

static const struct {
    const char *name;
    char *(*read)(const char *text, GError **error);
} FORMS[ANSWER_FORM_COUNT] = {
    [ANSWER_NUMBER] = {"number", read_number}, [ANSWER_PHONE] = {"phone", read_phone},
    [ANSWER_PERIOD] = {"period", read_period}, [ANSWER_KEY] = {"key", read_key},
    [ANSWER_WORD] = {"word", read_word},       [ANSWER_REVIEW] = {"review", read_number},
};

gboolean answer_form_named(const char *name, AnswerForm *form, GError **error)
{
    for (*form = 0; *form < ANSWER_FORM_COUNT; ++*form)
        if (g_str_equal(name, FORMS[*form].name))
            return TRUE;
    return user_fail(error, "an answer is a number, phone, period, key, word or review, not '%s'",
                     name);
}

const char *answer_form_name(AnswerForm form)
{
    return FORMS[form].name;
}

char *answer_normalise(AnswerForm form, const char *typed, GError **error)
{
    g_autofree char *text = typed_normalise(typed);
    return FORMS[form].read(g_strstrip(text), error);
}
