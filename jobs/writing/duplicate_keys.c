#include "jobs/writing/duplicate_keys.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

#include "base/error.h"

enum {
    BUCKET_ENTRIES = 64,
    BUCKETS_IN_MEMORY = 16384, /* 16 MB, which holds about 600,000 keys */
};

typedef KeyDigest Bucket[BUCKET_ENTRIES];

/* A hash table. Its first buckets are in memory, and the rest are in the file. When one bucket is
 * full, the number of buckets doubles. */
struct DuplicateKeys {
    int file;
    Bucket *in_memory;
    GByteArray *counts; /* one for each bucket; their number is a power of two */
};

static gboolean fail(GError **error)
{
    return user_fail(error,
                     "cannot keep track of the keys in %s: %s; to use another folder, set $TMPDIR",
                     g_get_tmp_dir(), g_strerror(errno ? errno : ENOSPC));
}

DuplicateKeys *duplicate_keys_new(GError **error)
{
    g_autofree char *path = NULL;
    int file = g_file_open_tmp("rowscope-XXXXXX", &path, NULL);
    if (file < 0) {
        fail(error);
        return NULL;
    }
    g_unlink(path);
    return g_memdup2(&(DuplicateKeys){file, g_new(Bucket, BUCKETS_IN_MEMORY),
                                      g_byte_array_append(g_byte_array_new(), &(guint8){0}, 1)},
                     sizeof(DuplicateKeys));
}

void duplicate_keys_free(DuplicateKeys *keys)
{
    close(keys->file);
    g_free(keys->in_memory);
    g_byte_array_unref(keys->counts);
    g_free(keys);
}

KeyDigest duplicate_keys_digest(const Row *row, guint64 line)
{
    guint64 cells = 0;
    for (guint i = 0; i < row->cell_count; i++) {
        cells = XXH3_64bits_withSeed(row->cells[i].column.data, row->cells[i].column.length, cells);
        cells = XXH3_64bits_withSeed(row->cells[i].value.data, row->cells[i].value.length, cells);
    }
    return (KeyDigest){XXH3_64bits(row->key.data, row->key.length), (guint32)cells,
                       (guint32)MIN(line, G_MAXUINT32)};
}

KeyDigest duplicate_keys_digest_cell(Bytes key, const Cell *cell, guint64 line)
{
    KeyDigest digest =
        duplicate_keys_digest(&(Row){.key = key, .cells = cell, .cell_count = 1}, line);
    digest.key = XXH3_64bits_withSeed(cell->column.data, cell->column.length, digest.key);
    return digest;
}

/* The bucket where it is in memory, or else read into `room`. NULL if it cannot be read. */
static const KeyDigest *read_bucket(const DuplicateKeys *keys, guint index, Bucket room,
                                    GError **error)
{
    if (index < BUCKETS_IN_MEMORY)
        return keys->in_memory[index];
    gsize size = keys->counts->data[index] * sizeof(KeyDigest);
    memset(room, 0, sizeof(Bucket));
    errno = 0;
    gboolean is_read =
        size == 0 || pread(keys->file, room, size, (off_t)(index * sizeof(Bucket))) == (gssize)size;
    return is_read || fail(error) ? room : NULL;
}

static gboolean append(DuplicateKeys *keys, guint index, const KeyDigest *entries, guint count,
                       GError **error)
{
    guint held = keys->counts->data[index];
    keys->counts->data[index] += (guint8)count;
    if (index < BUCKETS_IN_MEMORY) {
        memcpy(&keys->in_memory[index][held], entries, count * sizeof(KeyDigest));
        return TRUE;
    }
    off_t offset = (off_t)(index * sizeof(Bucket) + held * sizeof(KeyDigest));
    errno = 0;
    return pwrite(keys->file, entries, count * sizeof(KeyDigest), offset) ==
               (gssize)(count * sizeof(KeyDigest)) ||
           fail(error);
}

static gboolean split(DuplicateKeys *keys, GError **error)
{
    guint half = keys->counts->len;
    g_byte_array_set_size(keys->counts, 2 * half);
    for (guint index = 0; index < half; index++) {
        Bucket room;
        Bucket halves[2];
        guint counts[2] = {0};
        const KeyDigest *bucket = read_bucket(keys, index, room, error);
        if (!bucket)
            return FALSE;
        for (guint i = 0; i < keys->counts->data[index]; i++) {
            gboolean upper = (bucket[i].key & half) != 0;
            halves[upper][counts[upper]++] = bucket[i];
        }
        keys->counts->data[index] = keys->counts->data[index + half] = 0;
        if (!append(keys, index, halves[0], counts[0], error) ||
            !append(keys, index + half, halves[1], counts[1], error))
            return FALSE;
    }
    return TRUE;
}

static guint bucket_of(const DuplicateKeys *keys, KeyDigest entry)
{
    return (guint)entry.key & (keys->counts->len - 1);
}

gboolean duplicate_keys_find(DuplicateKeys *keys, KeyDigest entry, KeyDigest *earlier,
                             GError **error)
{
    guint index = bucket_of(keys, entry);
    Bucket room;
    const KeyDigest *bucket = read_bucket(keys, index, room, error);
    *earlier = (KeyDigest){0};
    if (!bucket)
        return FALSE;
    for (guint i = 0; i < keys->counts->data[index]; i++)
        if (bucket[i].key == entry.key)
            *earlier = bucket[i];
    return TRUE;
}

gboolean duplicate_keys_add(DuplicateKeys *keys, KeyDigest entry, GError **error)
{
    while (keys->counts->data[bucket_of(keys, entry)] == BUCKET_ENTRIES)
        if (!split(keys, error))
            return FALSE;
    return append(keys, bucket_of(keys, entry), &entry, 1, error);
}
