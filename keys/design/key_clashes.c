#include "keys/design/key_clashes.h"

#include <xxhash.h>

#include "keys/design/workload.h"
#include "keys/language/cell_name.h"
#include "keys/language/encode.h"

enum {
    MOST_WORDS = 1 << 24, /* when they are used, older records are forgotten */
    MOST_COMPARED = 64,   /* earlier records of one key */
};

struct KeyClashes {
    const Scheme *scheme;
    gboolean records_are_rows;
    /* Of guint32. For each record: the place of the one before it with the same key, or 0, and then
     * a hash of each field. */
    GArray *words;
    GHashTable *latest;      /* a hash of a key -> the place of its last record */
    GHashTable *differences; /* the fields in which two records of one key differ -> how often */
    GStringChunk *arena;
};

/* Without a time, a record that comes again is an update. In a wide row, the names of the cells
 * tell its records apart. */
static gboolean records_are_rows(const Scheme *scheme)
{
    return scheme->time_field >= 0 && !cell_name_fields(scheme);
}

KeyClashes *key_clashes_new(const Scheme *scheme)
{
    KeyClashes clashes = {scheme,
                          records_are_rows(scheme),
                          g_array_set_size(g_array_new(FALSE, TRUE, sizeof(guint32)), 1),
                          g_hash_table_new(NULL, NULL),
                          g_hash_table_new(NULL, NULL),
                          g_string_chunk_new(1024)};
    return g_memdup2(&clashes, sizeof clashes);
}

void key_clashes_free(KeyClashes *clashes)
{
    g_array_unref(clashes->words);
    g_hash_table_unref(clashes->latest);
    g_hash_table_unref(clashes->differences);
    g_string_chunk_free(clashes->arena);
    g_free(clashes);
}

/* `own` is the record's words. Returns whether an earlier record is the same in every field. */
static gboolean compare_with_earlier(KeyClashes *clashes, const guint32 *own)
{
    guint32 place = own[0];
    for (guint count = 0; place && count < MOST_COMPARED; count++) {
        const guint32 *earlier = &g_array_index(clashes->words, guint32, place);
        guint32 fields = 0;
        for (int i = 0; i < clashes->scheme->field_count; i++)
            fields |= earlier[i + 1] == own[i + 1] ? 0 : 1U << i;
        if (!fields)
            return TRUE;
        gpointer key = GUINT_TO_POINTER(fields);
        gsize times = GPOINTER_TO_SIZE(g_hash_table_lookup(clashes->differences, key));
        g_hash_table_insert(clashes->differences, key, GSIZE_TO_POINTER(times + 1));
        place = earlier[0];
    }
    return FALSE;
}

gboolean key_clashes_add(KeyClashes *clashes, const Record *record, GError **error)
{
    EncodedKey encoded;
    g_string_chunk_clear(clashes->arena);
    if (!encode_key(clashes->scheme, record, 0, clashes->arena, &encoded, error))
        return FALSE;
    if (!clashes->records_are_rows)
        return TRUE;
    if (clashes->words->len > MOST_WORDS) {
        g_array_set_size(clashes->words, 1);
        g_hash_table_remove_all(clashes->latest);
    }
    gpointer digest = GSIZE_TO_POINTER(XXH64(encoded.key.data, encoded.key.length, 0));
    guint32 own[RECORD_MAX_FIELDS + 1] = {
        GPOINTER_TO_UINT(g_hash_table_lookup(clashes->latest, digest))};
    for (int i = 0; i < clashes->scheme->field_count; i++)
        own[i + 1] = (guint32)record_digest(record, 1U << i);
    if (compare_with_earlier(clashes, own))
        return TRUE;
    g_hash_table_insert(clashes->latest, digest, GUINT_TO_POINTER(clashes->words->len));
    g_array_append_vals(clashes->words, own, (guint)clashes->scheme->field_count + 1);
    return TRUE;
}

/* The field that tells apart the most pairs of those that `chosen` does not; -1 if none does. */
static int most_telling(const KeyClashes *clashes, guint32 chosen, guint32 allowed)
{
    gsize pairs[RECORD_MAX_FIELDS] = {0};
    GHashTableIter each;
    g_hash_table_iter_init(&each, clashes->differences);
    for (gpointer key, times; g_hash_table_iter_next(&each, &key, &times);) {
        guint32 fields = GPOINTER_TO_UINT(key);
        for (int i = -1; !(fields & chosen) && (i = g_bit_nth_lsf(fields & allowed, i)) >= 0;)
            pairs[i] += GPOINTER_TO_SIZE(times);
    }
    int best = -1;
    for (int i = 0; i < clashes->scheme->field_count; i++)
        if (pairs[i] > (best < 0 ? 0 : pairs[best]))
            best = i;
    return best;
}

guint32 key_clashes_fields(const KeyClashes *clashes, guint32 allowed)
{
    guint32 chosen = 0;
    for (int field; (field = most_telling(clashes, chosen, allowed)) >= 0;)
        chosen |= 1U << field;
    return chosen;
}
