#include "lessons/names.h"

#include <string.h>

#include "base/error.h"
#include "keys/query/typed.h"

#define NAME_LETTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS

enum {
    MAX_TEXT = 64 << 10 /* without a limit, each line could double a value */
};

GHashTable *names_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

void names_set(GHashTable *names, const char *name, const char *value)
{
    g_hash_table_insert(names, g_strdup(name), g_strdup(value));
}

/* `*at` is just past a dollar, and moves past the name. */
static const char *take_value(GHashTable *names, const char **at, GError **error)
{
    if (**at == '$') {
        ++*at;
        return "$";
    }
    gboolean braced = **at == '{';
    gsize length = strspn(*at + braced, NAME_LETTERS);
    g_autofree char *name = g_strndup(*at + braced, length);
    *at += length + (gsize)braced;
    if (!length || (braced && *(*at)++ != '}')) {
        user_fail(error, "write a value as $name or ${name}, and a dollar as $$");
        return NULL;
    }
    const char *value = g_hash_table_lookup(names, name);
    if (!value)
        user_fail(error, "$%s has no value here; set it first with pick, let, read or sort", name);
    return value;
}

char *names_expand(GHashTable *names, const char *text, GError **error)
{
    g_autoptr(GString) out = g_string_new(NULL);
    while (*text && out->len <= MAX_TEXT) {
        if (*text++ != '$') {
            g_string_append_c(out, text[-1]);
            continue;
        }
        const char *value = take_value(names, &text, error);
        if (!value)
            return NULL;
        g_string_append(out, value);
    }
    if (out->len <= MAX_TEXT)
        return g_string_free(g_steal_pointer(&out), FALSE);
    user_fail(error, "with its values put in, this text is longer than %d kB", MAX_TEXT >> 10);
    return NULL;
}

GStrv names_expand_words(GHashTable *names, const char *text, GError **error)
{
    g_auto(GStrv) words = typed_words(text);
    for (char **word = words; *word; word++) {
        char *expanded = names_expand(names, *word, error);
        if (!expanded)
            return NULL;
        g_free(*word);
        *word = expanded;
    }
    return g_steal_pointer(&words);
}

GStrv names_in(const char *head)
{
    GStrv words = typed_words(head);
    for (char **word = words; *word; word++)
        g_strdelimit(*word, "=", '\0');
    return words;
}

GStrv names_columns_in(const char *head)
{
    GStrv words = typed_words(head);
    for (char **word = words; *word; word++) {
        const char *sign = strchr(*word, '=');
        if (sign)
            memmove(*word, sign + 1, strlen(sign));
    }
    return words;
}

gboolean names_declare(GHashTable *names, const char *head, GError **error)
{
    g_auto(GStrv) words = names_in(head);
    for (char **word = words; *word; word++) {
        if (!**word || (*word)[strspn(*word, NAME_LETTERS)])
            return user_fail(error, "'%s' cannot be a name: use only letters and digits", *word);
        names_set(names, *word, "");
    }
    return TRUE;
}

void names_forget(GHashTable *names, const char *head)
{
    g_auto(GStrv) words = names_in(head);
    for (char **word = words; *word; word++)
        g_hash_table_remove(names, *word);
}
