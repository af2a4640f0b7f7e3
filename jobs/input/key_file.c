#include "jobs/input/key_file.h"

#include <string.h>

#include "base/error.h"
#include "base/escape.h"
#include "jobs/input/key_reader.h"

#define MASKED "****"

typedef struct {
    gint64 time;
    char key[];
} Entry;

/* A reservoir sample: every key has the same chance to be kept. */
typedef struct {
    GPtrArray *kept; /* of Entry */
    guint most;
    guint64 count;
    GRand *random;
} Sampler;

static void offer(Sampler *sampler, PrintedKey key)
{
    guint64 place = sampler->count++;
    if (place >= sampler->most)
        place = (guint64)g_rand_double_range(sampler->random, 0, (double)sampler->count);
    if (place >= sampler->most)
        return;
    g_ptr_array_set_size(sampler->kept, (int)MIN(sampler->count, sampler->most));
    gsize size = strlen(key.text) + 1;
    Entry *entry = g_realloc(sampler->kept->pdata[place], sizeof(Entry) + size);
    entry->time = key.time;
    memcpy(entry->key, key.text, size);
    sampler->kept->pdata[place] = entry;
}

static gboolean check_not_masked(const GPtrArray *kept, const char *name, GError **error)
{
    guint masked = 0;
    for (guint i = 0; i < kept->len; i++)
        if (strstr(((const Entry *)kept->pdata[i])->key, MASKED))
            masked++;
    return masked <= kept->len / 2 ||
           user_fail(error, "the keys in %s are hidden by %s; print them again without --mask",
                     name, MASKED);
}

static GArray *collect(const GPtrArray *kept, GStringChunk *arena)
{
    GArray *keys = g_array_new(FALSE, FALSE, sizeof(TimedKey));
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < kept->len; i++) {
        Entry *entry = kept->pdata[i];
        TimedKey key = {.time = entry->time};
        if (!escape_parse(arena, entry->key, &key.key, NULL))
            key.key = bytes_copy(arena, bytes_of(entry->key));
        if (key.key.length && g_hash_table_add(seen, entry->key))
            g_array_append_val(keys, key);
    }
    return keys;
}

GArray *key_file_read(const char *path, const char *encoding, guint most, GStringChunk *arena,
                      GCancellable *cancellable, GError **error)
{
    g_autoptr(Lines) lines = lines_open(path, encoding, cancellable, error);
    g_autoptr(KeyReader) reader = lines ? key_reader_new(lines, error) : NULL;
    if (!reader)
        return NULL;
    g_autoptr(GPtrArray) kept = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GString) last = g_string_new(NULL);
    Sampler sampler = {.kept = kept, .most = most, .random = random};
    GError *failure = NULL;
    for (PrintedKey key; key_reader_next(reader, &key, &failure);) {
        /* A scan may print a row's key once for each cell. */
        if (!g_str_equal(key.text, last->str))
            offer(&sampler, key);
        g_string_assign(last, key.text);
    }
    return call_succeeded(&failure, error) && check_not_masked(kept, lines_name(lines), error)
               ? collect(kept, arena)
               : NULL;
}
