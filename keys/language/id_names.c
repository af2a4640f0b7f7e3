#include "keys/language/id_names.h"

#include "base/escape.h"
#include "base/lock.h"

enum {
    GENERATION_SIZE = 500000
};

/* When `recent` is full, it replaces `older`. Both map a string to GBytes. */
struct IdNames {
    GMutex lock;
    GHashTable *recent, *older;
};

gboolean tags_take(Bytes *tags, TagWidths widths, Tag *tag)
{
    if (tags->length < widths.tag + widths.value)
        return FALSE;
    *tag = (Tag){bytes_head(*tags, widths.tag),
                 bytes_head(bytes_skip(*tags, widths.tag), widths.value)};
    *tags = bytes_skip(*tags, widths.tag + widths.value);
    return TRUE;
}

static GHashTable *new_generation(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
}

IdNames *id_names_new(void)
{
    IdNames *names = g_new(IdNames, 1);
    g_mutex_init(&names->lock);
    names->recent = new_generation();
    names->older = new_generation();
    return names;
}

void id_names_free(IdNames *names)
{
    g_mutex_clear(&names->lock);
    g_hash_table_unref(names->recent);
    g_hash_table_unref(names->older);
    g_free(names);
}

static char *key_of(NameDirection direction, NameKind kind, Bytes from)
{
    GString *key = g_string_new(NULL);
    g_string_append_c(key, (char)('A' + direction * NAME_KINDS + kind));
    hex_append(key, from);
    return g_string_free(key, FALSE);
}

/* Takes the key and the answer. The caller holds the lock. */
static void keep(IdNames *names, char *key, GBytes *answer)
{
    if (g_hash_table_size(names->recent) >= GENERATION_SIZE) {
        g_hash_table_unref(names->older);
        names->older = names->recent;
        names->recent = new_generation();
    }
    g_hash_table_replace(names->recent, key, answer);
}

void id_names_add(IdNames *names, NameDirection direction, NameKind kind, Bytes from, Bytes to)
{
    LOCK_FOR_SCOPE(&names->lock);
    keep(names, key_of(direction, kind, from), g_bytes_new(to.data, to.length));
}

NameState id_names_find(IdNames *names, NameDirection direction, NameKind kind, Bytes from,
                        GString *out)
{
    g_autofree char *key = key_of(direction, kind, from);
    NameState state = NAME_NOT_FETCHED;
    LOCK_FOR_SCOPE(&names->lock);
    GBytes *answer = g_hash_table_lookup(names->recent, key);
    if (!answer && (answer = g_hash_table_lookup(names->older, key)))
        keep(names, g_steal_pointer(&key), g_bytes_ref(answer));
    if (answer)
        state = g_bytes_get_size(answer) ? NAME_FOUND : NAME_MISSING;
    if (state == NAME_FOUND && out)
        bytes_append(out, (Bytes){g_bytes_get_data(answer, NULL), g_bytes_get_size(answer)});
    return state;
}

void id_names_append(IdNames *names, NameKind kind, Bytes id, GString *out)
{
    g_autoptr(GString) name = g_string_new(NULL);
    if (id_names_find(names, ID_TO_NAME, kind, id, name) == NAME_FOUND)
        escape_append(out, bytes_of_string(name), ESCAPE_VALUE);
    else
        hex_append(g_string_append(out, "0x"), id);
}

/* The signs that separate tags are escaped, so that the list reads back. */
static void append_in_list(IdNames *names, NameKind kind, Bytes id, GString *out)
{
    g_autoptr(GString) name = g_string_new(NULL);
    id_names_append(names, kind, id, name);
    escape_append_marks(out, name->str, ",=");
}

void id_names_append_tags(IdNames *names, TagWidths widths, Bytes tags, GString *out)
{
    for (Tag tag; tags_take(&tags, widths, &tag);) {
        append_in_list(names, NAME_OF_TAG, tag.tag, out);
        append_in_list(names, NAME_OF_TAG_VALUE, tag.value, g_string_append_c(out, '='));
        g_string_append(out, tags.length ? "," : "");
    }
}
