#include "keys/language/parse/spelling.h"

#include <string.h>

/* A name is printed as it is, and must be one word of a query. */
gboolean spelling_allows_in_name(gunichar character)
{
    return g_unichar_isgraph(character) && !g_unichar_iszerowidth(character) &&
           (character > 0x7F || !strchr("`=<>'\"\\", (int)character));
}

static const char RESERVED = 0;

void spelling_reserve(GHashTable *taken, char *name)
{
    g_hash_table_insert(taken, name, (gpointer)&RESERVED);
}

static gboolean is_free(GHashTable *taken, const char *name, const char *wanted)
{
    const char *state = g_hash_table_lookup(taken, name);
    return !state || (state == &RESERVED && g_str_equal(name, wanted));
}

char *spelling_of_new_name(const char *wanted, GHashTable *taken)
{
    g_autofree char *valid = g_utf8_make_valid(*wanted ? wanted : "_", -1);
    GString *name = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at))
        g_string_append_unichar(
            name, spelling_allows_in_name(g_utf8_get_char(at)) ? g_utf8_get_char(at) : '_');
    gsize length = name->len;
    for (guint number = 2; !is_free(taken, name->str, wanted); number++)
        g_string_append_printf(g_string_truncate(name, length), "_%u", number);
    g_hash_table_add(taken, g_strdup(name->str));
    if (g_ascii_isdigit(*name->str) ||
        name->str[strspn(name->str, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_")])
        g_string_append_c(g_string_prepend_c(name, '`'), '`');
    return g_string_free(name, FALSE);
}

void spelling_append_word(GString *out, Bytes bytes)
{
    for (gsize i = 0; i < bytes.length; i++) {
        if (g_ascii_isgraph(bytes.data[i]) && !strchr("\\{}*#,", bytes.data[i]))
            g_string_append_c(out, bytes.data[i]);
        else
            g_string_append_printf(out, "\\x%02X", (guint8)bytes.data[i]);
    }
}
