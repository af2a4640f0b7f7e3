#include "jobs/sample/random_keys.h"

#include <xxhash.h>

#include "base/cancel.h"
#include "jobs/sample/key_count.h"

enum {
    PARTS = 16,
    MOST_BYTES = 16 << 20,
    KEYS_EACH_SECOND = 2000000, /* more than a fast cluster gives, so a larger table is not tried */
};

/* Those whose hash is at most `highest_hash`. */
typedef struct {
    GArray *keys; /* of TimedKey; each owns its bytes */
    guint most;
    gsize bytes;
    guint64 highest_hash;
    double read;
} Kept;

static void clear_key(gpointer key)
{
    g_free((char *)((TimedKey *)key)->key.data);
}

static gboolean is_kept(const Kept *kept, Bytes key)
{
    return XXH3_64bits(key.data, key.length) <= kept->highest_hash;
}

static void drop_a_tenth(Kept *kept)
{
    kept->highest_hash -= kept->highest_hash / 10;
    for (guint i = kept->keys->len; i-- > 0;) {
        Bytes key = g_array_index(kept->keys, TimedKey, i).key;
        if (!is_kept(kept, key)) {
            kept->bytes -= key.length;
            g_array_remove_index_fast(kept->keys, i);
        }
    }
}

static void take_run(gpointer run_data, gpointer kept_data)
{
    const KeyRun *run = run_data;
    Kept *kept = kept_data;
    kept->read += run->keys->len;
    for (guint i = 0; i < run->keys->len; i++) {
        TimedKey key = g_array_index(run->keys, TimedKey, i);
        if (!is_kept(kept, key.key))
            continue;
        key.key.data = g_memdup2(key.key.data, key.key.length);
        kept->bytes += key.key.length;
        g_array_append_val(kept->keys, key);
    }
    while (kept->keys->len > kept->most || kept->bytes > MOST_BYTES)
        drop_a_tenth(kept);
}

/* So that one large region is read by several calls at once. */
static GArray *cut_table(const WeightedKeys *estimate)
{
    g_autoptr(GArray) cuts = weighted_keys_pick(estimate, PARTS);
    GArray *ranges = g_array_new(FALSE, FALSE, sizeof(SampleRange));
    SampleRange range = {0};
    for (guint i = 0; i <= cuts->len; i++) {
        range =
            (SampleRange){range.high, i < cuts->len ? g_array_index(cuts, Bytes, i) : BYTES_NONE};
        g_array_append_val(ranges, range);
    }
    return ranges;
}

WeightedKeys *random_keys_read(Sampler *sampler, const WeightedKeys *estimate, guint most)
{
    if (seconds_from_now(weighted_keys_rows(estimate) / KEYS_EACH_SECOND) > sampler->deadline)
        return NULL;
    g_autoptr(WeightedKeys) sample = weighted_keys_new();
    g_autoptr(GArray) unread = cut_table(estimate);
    g_autoptr(GArray) keys = g_array_new(FALSE, FALSE, sizeof(TimedKey));
    g_array_set_clear_func(keys, clear_key);
    Kept kept = {keys, most, .highest_hash = G_MAXUINT64};
    key_count_read(sampler, unread, G_MAXUINT, take_run, &kept, sample->arena);
    if (unread->len || sampler->failure)
        return NULL;
    g_array_sort(keys, bytes_compare_at);
    for (guint i = 0; i < keys->len; i++) {
        TimedKey key = g_array_index(keys, TimedKey, i);
        double weight = kept.read / keys->len;
        key.key = bytes_copy(sample->arena, key.key);
        g_array_append_val(sample->keys, key);
        g_array_append_val(sample->weights, weight);
    }
    sample->is_whole = kept.highest_hash == G_MAXUINT64;
    return g_steal_pointer(&sample);
}
