#include "keys/query/named.h"

#include <string.h>

#include "base/error.h"
#include "base/escape.h"
#include "keys/query/typed.h"

static void add_candidate(GArray *names, const char *text, GStringChunk *arena)
{
    Bytes name;
    if (escape_parse(arena, text, &name, NULL) && name.length && name.length <= KEY_MAX_LENGTH)
        g_array_append_val(names, name);
}

GArray *named_candidates(const char *const *words, GStringChunk *arena)
{
    GArray *names = g_array_new(FALSE, FALSE, sizeof(Bytes));
    for (; *words; words++) {
        g_auto(TypedCondition) typed = typed_condition(*words);
        g_autofree char *word = g_strconcat(typed.name, typed.sign, typed.value, NULL);
        g_auto(GStrv) parts = g_strsplit_set(word, "=,", -1);
        for (char **part = parts; *part; part++)
            add_candidate(names, *part, arena);
        const char *dot = parts[0] && parts[1] ? strchr(parts[0], '.') : NULL;
        if (dot)
            add_candidate(names, dot + 1, arena);
    }
    return names;
}

static gboolean append_id(const Scheme *scheme, NameKind kind, const char *text, GString *out,
                          GError **error)
{
    const Series *series = &scheme->series;
    const Field *field =
        &scheme->fields[kind == NAME_OF_ID ? series->id_field : series->tags_field];
    const char *const nouns[] = {field->name, "tag", "tag value"};
    const gsize widths[] = {field->expr->shape.max_length, series->tags.tag, series->tags.value};
    g_autoptr(GStringChunk) arena = g_string_chunk_new(64);
    g_autoptr(GString) id = g_string_new(NULL);
    Bytes name;
    if (!escape_parse(arena, text, &name, error))
        return FALSE;
    if (name.length == 0)
        return user_fail(error, "the name of a %s cannot be empty", nouns[kind]);
    NameState state = id_names_find(scheme->names, NAME_TO_ID, kind, name, id);
    gboolean is_id =
        state == NAME_FOUND || (g_str_has_prefix(text, "0x") && hex_read(bytes_of(text + 2), id));
    if (is_id && id->len == widths[kind]) {
        bytes_append(out, bytes_of_string(id));
        return TRUE;
    }
    if (is_id)
        return user_fail(error, "the id of a %s has %zu bytes in this table, but '%s' has %zu",
                         nouns[kind], widths[kind], text, id->len);
    if (state == NAME_MISSING)
        return user_fail(error,
                         "there is no %s named '%s' in %s; check its spelling and letter case",
                         nouns[kind], text, scheme->writer_table);
    return user_fail(error,
                     "the id of the %s '%s' is not known without the table of ids; connect with "
                     "-c, or give the id, such as 0x%0*d",
                     nouns[kind], text, 2 * (int)widths[kind], 1);
}

gboolean named_read_id(const Scheme *scheme, const char *text, GStringChunk *arena, Value *value,
                       GError **error)
{
    g_autoptr(GString) id = g_string_new(NULL);
    if (!append_id(scheme, NAME_OF_ID, text, id, error))
        return FALSE;
    *value = value_text(bytes_copy(arena, bytes_of_string(id)));
    return TRUE;
}

/* `tags` ends with the tag's id. */
static gboolean check_is_new(const GString *tags, TagWidths widths, const char *name,
                             GError **error)
{
    Bytes before = {tags->str, tags->len - widths.tag};
    Bytes id = {tags->str + before.length, widths.tag};
    for (Tag tag; tags_take(&before, widths, &tag);)
        if (bytes_equal(tag.tag, id))
            return user_fail(error, "the tag %s is given twice", name);
    return TRUE;
}

gboolean named_add_tags(const Scheme *scheme, const char *text, GStringChunk *arena, Record *query,
                        GError **error)
{
    const Series *series = &scheme->series;
    const Value *before = record_get(query, series->tags_field);
    g_autoptr(GString) tags = g_string_new(NULL);
    g_auto(GStrv) pairs = g_strsplit(*text ? text : ",", ",", -1);
    if (before)
        bytes_append(tags, before->first);
    for (char **pair = pairs; *pair; pair++) {
        g_auto(GStrv) names = g_strsplit(*pair, "=", 2);
        if (g_strv_length(names) != 2)
            return user_fail(error, "a tag is given as tag.NAME=VALUE");
        if (!append_id(scheme, NAME_OF_TAG, names[0], tags, error) ||
            !check_is_new(tags, series->tags, names[0], error) ||
            !append_id(scheme, NAME_OF_TAG_VALUE, names[1], tags, error))
            return FALSE;
    }
    record_set(query, series->tags_field,
               value_of_tags(bytes_copy(arena, bytes_of_string(tags)),
                             series->tags.tag + series->tags.value));
    return TRUE;
}
