#include "keys/query/typed.h"

#include <string.h>

#include "base/error.h"

/* E.164 allows 15, not counting a dialling prefix. */
enum {
    MAX_DIGITS = 15
};

char *typed_normalise(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *compatible = g_utf8_normalize(valid, -1, G_NORMALIZE_NFKC);
    GString *out = g_string_new(NULL);
    for (const char *at = compatible; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        GUnicodeType type = g_unichar_type(c);
        if (type == G_UNICODE_DASH_PUNCTUATION || c == 0x2212 /* minus */)
            g_string_append_c(out, '-');
        else if (g_unichar_isspace(c) && !g_str_has_suffix(out->str, " "))
            g_string_append_c(out, ' ');
        else if (!g_unichar_isspace(c) && type != G_UNICODE_FORMAT)
            g_string_append_unichar(out, c);
    }
    return g_strstrip(g_string_free(out, FALSE));
}

/* A Chinese keyboard gives 《 and 》 for the keys < and >. */
static const struct {
    const char *typed;
    const char *sign;
    const char *closed_by; /* if it can also be a bracket */
} SIGNS[] = {
    {"=", "=", NULL},  {"<", "<", ">"},   {">", ">", NULL},  {"＝", "=", NULL},
    {"＜", "<", "＞"}, {"＞", ">", NULL}, {"﹦", "=", NULL}, {"﹤", "<", NULL},
    {"﹥", ">", NULL}, {"《", "<", "》"}, {"》", ">", NULL}, {"≤", "<=", NULL},
    {"≥", ">=", NULL}, {"≦", "<=", NULL}, {"≧", ">=", NULL}, {"≠", "!=", NULL},
};

/* The row of SIGNS that `text` begins with, or -1. */
static int sign_at(const char *text)
{
    for (int i = 0; i < (int)G_N_ELEMENTS(SIGNS); i++)
        if (g_str_has_prefix(text, SIGNS[i].typed))
            return i;
    return -1;
}

/* What follows the brackets that `text` begins with, or NULL. */
static const char *after_brackets(const char *text)
{
    int sign = sign_at(text);
    if (sign < 0 || !SIGNS[sign].closed_by)
        return NULL;
    const char *inside = text + strlen(SIGNS[sign].typed);
    const char *close = sign_at(inside) < 0 ? strstr(inside, SIGNS[sign].closed_by) : NULL;
    return close ? close + strlen(SIGNS[sign].closed_by) : NULL;
}

gsize typed_sign_length(const char *text)
{
    int sign = sign_at(text);
    return sign < 0 || after_brackets(text) ? 0 : strlen(SIGNS[sign].typed);
}

void typed_condition_clear(TypedCondition *condition)
{
    g_free(condition->name);
    g_free(condition->sign);
}

TypedCondition typed_condition(const char *word)
{
    const char *closed = after_brackets(word);
    const char *at = closed ? closed : word;
    while (*at && sign_at(at) < 0)
        at++;
    GString *name = g_string_new_len(word, at - word);
    GString *sign = g_string_new(NULL);
    for (const char *const *mark = (const char *const[]){"!", "！", "~", NULL}; *at && *mark;
         mark++)
        if (g_str_has_suffix(name->str, *mark)) {
            g_string_truncate(name, name->len - strlen(*mark));
            g_string_assign(sign, **mark == '~' ? "~" : "!");
        }
    for (gboolean first = *at != '\0'; first || typed_sign_length(at); first = FALSE) {
        int row = sign_at(at);
        g_string_append(sign, SIGNS[row].sign);
        at += strlen(SIGNS[row].typed);
    }
    return (TypedCondition){g_string_free(name, FALSE), g_string_free(sign, FALSE), at};
}

gboolean typed_has_sign(const char *word)
{
    g_auto(TypedCondition) condition = typed_condition(word);
    return *condition.sign != '\0';
}

/* The length of the space that `text` begins with, or 0. */
static gsize space_length(const char *text)
{
    gunichar c = g_utf8_get_char_validated(text, -1);
    return g_unichar_validate(c) && g_unichar_isspace(c) ? (gsize)g_unichar_to_utf8(c, NULL) : 0;
}

GStrv typed_words(const char *line)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (const char *at = line; *at; at += space_length(at)) {
        const char *start = at;
        const char *after_sign = start;
        g_autoptr(GString) word = g_string_new(NULL);
        while (*at && !space_length(at)) {
            gboolean opens = (*at == '"' || *at == '\'') && at == after_sign;
            if (sign_at(at) >= 0)
                after_sign = at + strlen(SIGNS[sign_at(at)].typed);
            const char *close = opens ? strchr(at + 1, *at) : NULL;
            if (close)
                g_string_append_len(word, at + 1, close - at - 1);
            else
                g_string_append_c(word, *at);
            at = (close ? close : at) + 1;
        }
        if (at > start)
            g_strv_builder_add(words, word->str);
    }
    return g_strv_builder_end(words);
}

static gboolean collect_digits(const char *typed, GString *digits, GError **error)
{
    for (const char *at = typed; *at; at++) {
        if (g_ascii_isdigit(*at))
            g_string_append_c(digits, *at);
        else if (*at == '+' && digits->len == 0)
            g_string_append(digits, "00");
        else if (g_ascii_toupper(*at) == 'E' && at[1] == '+')
            return user_fail(error, "'%s' was rounded by a spreadsheet; its digits are gone",
                             typed);
        else if (!strchr(" -()./,", *at))
            return user_fail(error, "'%s' is not a phone number: it contains '%.*s'", typed,
                             (int)(g_utf8_next_char(at) - at), at);
    }
    return TRUE;
}

char *typed_phone(const char *text, const char *country, GError **error)
{
    g_autofree char *typed = typed_normalise(text);
    g_autoptr(GString) digits = g_string_new(NULL);
    if (!collect_digits(typed, digits, error))
        return NULL;
    gsize prefix_length = g_str_has_prefix(digits->str, "00") ? 2 : 0;
    if (digits->len - prefix_length > MAX_DIGITS) {
        user_fail(error, "'%s' is not a phone number: it has more than %d digits", typed,
                  MAX_DIGITS);
        return NULL;
    }
    if (prefix_length && country && g_str_has_prefix(digits->str + prefix_length, country))
        g_string_erase(digits, 0, (gssize)(prefix_length + strlen(country)));
    if (digits->len == 0 || !strpbrk(typed, G_CSET_DIGITS)) {
        user_fail(error, "'%s' is not a phone number: it has no digits", typed);
        return NULL;
    }
    return g_strdup(digits->str);
}

const GRegex *typed_regex(GRegex **compiled, const char *pattern)
{
    if (g_once_init_enter(compiled))
        g_once_init_leave(compiled, g_regex_new(pattern, G_REGEX_CASELESS, 0, NULL));
    return *compiled;
}
