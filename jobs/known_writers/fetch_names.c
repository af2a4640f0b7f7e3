#include "jobs/known_writers/fetch_names.h"

#include "jobs/known_writers/writers.h"
#include "keys/language/decode.h"
#include "keys/query/named.h"

enum {
    BATCH_SIZE = 1000
};

static gboolean can_fetch(const Source *source, const Scheme *scheme)
{
    const Writer *writer = scheme && scheme->names ? writer_of(scheme) : NULL;
    return writer && writer->fetch_names && source && source->reader;
}

/* Sorts `wanted`, an array of Bytes, and asks for each of them once. */
static gboolean fetch(Source *source, const Scheme *scheme, NameDirection direction, GArray *wanted,
                      GCancellable *cancellable, GError **error)
{
    const WriterNames names = {source, scheme->writer_table, scheme->names, direction, cancellable};
    g_array_sort(wanted, bytes_compare_at);
    const Bytes *all = (const Bytes *)wanted->data;
    for (guint i = 0; i < wanted->len;) {
        g_autoptr(Page) batch = page_new();
        for (; i < wanted->len && batch->rows->len < BATCH_SIZE; i++)
            if (i == 0 || !bytes_equal(all[i], all[i - 1]))
                page_add_row(batch, all[i]);
        page_seal(batch);
        if (batch->rows->len && !writer_of(scheme)->fetch_names(&names, batch, error)) {
            g_prefix_error(error, "the names in %s cannot be read: ", names.table);
            return FALSE;
        }
    }
    return TRUE;
}

gboolean fetch_ids_for_words(Source *source, const Scheme *scheme, const char *const *words,
                             GCancellable *cancellable, GError **error)
{
    if (!can_fetch(source, scheme))
        return TRUE;
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    g_autoptr(GArray) names = named_candidates(words, arena);
    return fetch(source, scheme, NAME_TO_ID, names, cancellable, error);
}

static void want(const Scheme *scheme, NameKind kind, Bytes id, GArray *wanted)
{
    if (id_names_find(scheme->names, ID_TO_NAME, kind, id, NULL) != NAME_FOUND)
        g_array_append_val(wanted, id);
}

gboolean fetch_names_for_keys(Source *source, const Scheme *schemes, const GArray *keys,
                              GCancellable *cancellable, GError **error)
{
    if (!can_fetch(source, schemes))
        return TRUE;
    const Series *series = &schemes->series;
    g_autoptr(GStringChunk) arena = g_string_chunk_new(4096);
    g_autoptr(GArray) wanted = g_array_new(FALSE, FALSE, sizeof(Bytes));
    for (guint i = 0; i < keys->len; i++) {
        Bytes key = g_array_index(keys, Bytes, i);
        Decoded decoded;
        if (!decode_key_by_any(schemes, key, arena, &decoded))
            decode_bound(schemes, key, arena, &decoded);
        const Value *id = record_get(&decoded.record, series->id_field);
        const Value *list = record_get(&decoded.record, series->tags_field);
        Bytes tags = list ? list->first : BYTES_NONE;
        if (id)
            want(schemes, NAME_OF_ID, id->first, wanted);
        for (Tag tag; tags.length && tags_take(&tags, series->tags, &tag);) {
            want(schemes, NAME_OF_TAG, tag.tag, wanted);
            want(schemes, NAME_OF_TAG_VALUE, tag.value, wanted);
        }
    }
    return fetch(source, schemes, ID_TO_NAME, wanted, cancellable, error);
}
