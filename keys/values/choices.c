#include "keys/values/choices.h"

#include <string.h>

#include "base/error.h"
#include "base/escape.h"

gboolean column_pattern_parse(const char *text, GStringChunk *arena, ColumnPattern *pattern,
                              GError **error)
{
    gsize length = strcspn(text, "*");
    gboolean has_star = text[length] == '*';
    gboolean is_family = !has_star && !strchr(text, ':');
    if (!*text || *text == ':')
        return user_fail(error, "the column '%s' has no family; write f:q, f:prefix* or f", text);
    if (has_star && text[length + 1])
        return user_fail(error, "in the column '%s', * must come last; write \\x2A for a star",
                         text);
    g_autofree char *name = g_strdup_printf("%.*s%s", (int)length, text, is_family ? ":" : "");
    pattern->is_prefix = has_star || is_family;
    return escape_parse(arena, name, &pattern->name, error);
}

void column_pattern_append(GString *out, ColumnPattern pattern)
{
    g_autofree char *name = escape(pattern.name, ESCAPE_VALUE);
    escape_append_marks(out, name, "* {}");
    g_string_append(out, pattern.is_prefix ? "*" : "");
}

gboolean column_pattern_equal(ColumnPattern a, ColumnPattern b)
{
    return a.is_prefix == b.is_prefix && bytes_equal(a.name, b.name);
}

gboolean column_pattern_matches(ColumnPattern pattern, Bytes column)
{
    return pattern.is_prefix ? bytes_has_prefix(column, pattern.name)
                             : bytes_equal(column, pattern.name);
}

gboolean type_choice_parse_type(TypeChoice *choice, const char *word, GError **error)
{
    choice->is_guess = g_str_has_suffix(word, GUESS_MARK);
    g_autofree char *name = g_strndup(word, strlen(word) - (choice->is_guess ? 1 : 0));
    return cell_type_parse(name, &choice->type, error);
}

TypeChoices *type_choices_new(void)
{
    TypeChoices *choices = g_new(TypeChoices, 1);
    *choices = (TypeChoices){g_ptr_array_new_with_free_func(g_free),
                             g_hash_table_new(bytes_hash_at, bytes_equal_at), g_ptr_array_new(),
                             g_string_chunk_new(64)};
    return choices;
}

void type_choices_free(TypeChoices *choices)
{
    g_ptr_array_unref(choices->prefixes);
    g_hash_table_unref(choices->by_name);
    g_ptr_array_unref(choices->items);
    g_string_chunk_free(choices->arena);
    g_free(choices);
}

static gboolean overrules(const TypeChoice *a, const TypeChoice *b)
{
    if (a->by != b->by)
        return a->by > b->by;
    if (a->pattern.is_prefix != b->pattern.is_prefix)
        return b->pattern.is_prefix;
    return a->pattern.name.length > b->pattern.name.length;
}

void type_choices_add(TypeChoices *choices, const TypeChoice *choice)
{
    TypeChoice *copy = g_memdup2(choice, sizeof *choice);
    copy->pattern.name = bytes_copy(choices->arena, choice->pattern.name);
    g_ptr_array_add(choices->items, copy);
    if (copy->pattern.is_prefix) {
        guint place = 0;
        while (place < choices->prefixes->len && overrules(choices->prefixes->pdata[place], copy))
            place++;
        g_ptr_array_insert(choices->prefixes, (int)place, copy);
        return;
    }
    const TypeChoice *earlier = g_hash_table_lookup(choices->by_name, &copy->pattern.name);
    if (!earlier || !overrules(earlier, copy))
        g_hash_table_insert(choices->by_name, &copy->pattern.name, copy);
}

const TypeChoice *type_choices_find(const TypeChoices *choices, Bytes column)
{
    const TypeChoice *named = g_hash_table_lookup(choices->by_name, &column);
    for (guint i = 0; i < choices->prefixes->len; i++) {
        const TypeChoice *choice = choices->prefixes->pdata[i];
        if (named && overrules(named, choice))
            break;
        if (column_pattern_matches(choice->pattern, column))
            return choice;
    }
    return named;
}

gboolean type_choices_doubt(const TypeChoices *choices, Bytes column, Bytes value)
{
    const TypeChoice *choice = choices->items->len ? type_choices_find(choices, column) : NULL;
    return choice && choice->is_guess && !choice->type.compression &&
           base_type_recognize(choice->type.base, &(Cell){.column = column, .value = value}) ==
               EVIDENCE_AGAINST;
}
