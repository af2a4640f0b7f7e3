#include "keys/review/key_distribution.h"

#include <math.h>

#include "base/bytes.h"
#include "keys/language/decode.h"
#include "keys/language/encode.h"
#include "keys/review/key_start.h"

enum {
    MAX_COMPARED = 50000,
    MAX_GROUPS = 1000000,
    KEYS_PER_ARENA = 64,
    MOST_KEYS = 30000,
    LONGEST_KEY = 1024,
};

static void clear_key(gpointer key)
{
    g_free((char *)((Bytes *)key)->data);
}

static void halve(KeyReservoir *reservoir)
{
    reservoir->share /= 2;
    for (guint i = reservoir->keys->len; i > 0; i--)
        if (g_rand_boolean(reservoir->random))
            g_array_remove_index_fast(reservoir->keys, i - 1);
}

/* It copies the key, or the start of a very long one. */
static void key_reservoir_add(KeyReservoir *reservoir, Bytes key, guint rows)
{
    while (reservoir->keys->len + rows * reservoir->share > MOST_KEYS)
        halve(reservoir);
    key = bytes_head(key, LONGEST_KEY);
    guint copies = (guint)(rows * reservoir->share + g_rand_double(reservoir->random));
    for (guint i = 0; i < copies; i++) {
        Bytes copy = {g_memdup2(key.data, key.length), key.length};
        g_array_append_val(reservoir->keys, copy);
    }
}

KeyDistribution *distribution_new(const Scheme *scheme, const GArray *splits,
                                  const Scheme *baseline)
{
    /* The seed is fixed, so that the same keys always give the same sample. */
    KeyReservoir sample = {g_array_new(FALSE, FALSE, sizeof(Bytes)), 1, g_rand_new_with_seed(1)};
    g_array_set_clear_func(sample.keys, clear_key);
    KeyDistribution distribution = {.scheme = scheme,
                                    .splits = splits,
                                    .regions = splits->len + 1,
                                    .counts = g_new0(guint64, splits->len + 1),
                                    .sample = sample,
                                    .group_fields = key_start_find(scheme).part->fields &
                                                    ~scheme_time_bit(scheme),
                                    .group_sizes = g_hash_table_new(NULL, NULL),
                                    .baseline = baseline,
                                    .arena = g_string_chunk_new(1024)};
    return g_memdup2(&distribution, sizeof distribution);
}

void distribution_free(KeyDistribution *distribution)
{
    g_string_chunk_free(distribution->arena);
    g_hash_table_unref(distribution->group_sizes);
    g_array_unref(distribution->sample.keys);
    g_rand_free(distribution->sample.random);
    g_free(distribution->counts);
    g_free(distribution);
}

guint splits_region_of(const GArray *splits, Bytes key)
{
    guint low = 0;
    for (guint high = splits->len; low < high;) {
        guint middle = (low + high) / 2;
        if (bytes_compare(g_array_index(splits, Bytes, middle), key) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void compare(KeyDistribution *distribution, const Record *record, Bytes key)
{
    const Scheme *baseline = distribution->baseline;
    Record other = {0};
    EncodedKey encoded;
    for (int i = 0; i < baseline->field_count; i++) {
        const Value *value =
            record_get(record, scheme_field_named(distribution->scheme, baseline->fields[i].name));
        if (value && value->type == baseline->fields[i].expr->domain.type)
            record_set(&other, i, *value);
    }
    distribution->compared++;
    distribution->moved +=
        !encode_key(baseline, &other, distribution->added, distribution->arena, &encoded, NULL) ||
        !bytes_equal(encoded.key, key);
}

static void add_to_group(KeyDistribution *distribution, const Record *record, guint region,
                         guint rows)
{
    const gsize multiplier = 1099511628211U;
    gsize group = region;
    for (int i = 0; i < distribution->scheme->field_count; i++) {
        const Value *value = distribution->group_fields & 1U << i ? record_get(record, i) : NULL;
        if (value && value->type == VALUE_NUMBER)
            group = group * multiplier + (gsize)value->low;
        for (gsize at = 0; value && value->type == VALUE_TEXT && at < value->first.length; at++)
            group = group * multiplier + (guint8)value->first.data[at];
    }
    gsize size =
        GPOINTER_TO_SIZE(g_hash_table_lookup(distribution->group_sizes, GSIZE_TO_POINTER(group)));
    if (size || g_hash_table_size(distribution->group_sizes) < MAX_GROUPS)
        g_hash_table_insert(distribution->group_sizes, GSIZE_TO_POINTER(group),
                            GSIZE_TO_POINTER(size + rows));
}

static void count(KeyDistribution *distribution, Bytes key, const Value *salt, const Record *record,
                  guint rows)
{
    guint region = splits_region_of(distribution->splits, key);
    if (!distribution->skips_advice)
        key_reservoir_add(&distribution->sample, key, rows);
    distribution->counts[region] += rows;
    distribution->keys += rows;
    if (salt->type == VALUE_NUMBER && salt->high < 0)
        distribution->negative += rows;
    if (distribution->origin != KEYS_MADE_UP && record->known & distribution->group_fields)
        add_to_group(distribution, record, region, rows);
    if (++distribution->added % KEYS_PER_ARENA == 0)
        g_string_chunk_clear(distribution->arena);
}

gboolean distribution_add_record(KeyDistribution *distribution, const Record *record, guint rows,
                                 GError **error)
{
    EncodedKey encoded;
    if (!encode_key(distribution->scheme, record, distribution->added, distribution->arena,
                    &encoded, error))
        return FALSE;
    if (distribution->baseline && distribution->compared < MAX_COMPARED)
        compare(distribution, record, encoded.key);
    count(distribution, encoded.key, &encoded.salt, record, rows);
    return TRUE;
}

void distribution_add_encoded(KeyDistribution *distribution, const Record *record,
                              const EncodedKey *encoded)
{
    count(distribution, encoded->key, &encoded->salt, record, 1);
}

void distribution_add_key(KeyDistribution *distribution, Bytes key)
{
    Decoded decoded;
    decode_key_by_any(distribution->scheme, key, distribution->arena, &decoded);
    count(distribution, key, &decoded.salt, &decoded.record, 1);
}

void distribution_merge(KeyDistribution *distribution, KeyDistribution *part)
{
    if (distribution->keys == 0) {
        KeyReservoir empty = distribution->sample;
        distribution->sample = part->sample;
        part->sample = empty;
    }
    for (guint i = 0; i < distribution->regions; i++)
        distribution->counts[i] += part->counts[i];
    distribution->keys += part->keys;
    distribution->negative += part->negative;
    distribution->compared += part->compared;
    distribution->moved += part->moved;
}

void distribution_scale_to_sizes(KeyDistribution *distribution, const double *sizes)
{
    double total = 0;
    for (guint i = 0; i < distribution->regions; i++)
        total += sizes[i];
    for (guint i = 0; i < distribution->regions; i++)
        distribution->counts[i] = MAX((guint64)round((double)distribution->keys * sizes[i] / total),
                                      distribution->counts[i] > 0);
    distribution->count_kind = COUNTS_BY_SIZE;
}

/* This is Bernstein's inequality. */
double distribution_noise(guint regions, double mean, double group_size)
{
    double rarity = log(regions * 1e4);
    return sqrt(2 * mean * group_size * rarity) + group_size * rarity * 2 / 3;
}

double distribution_moved(const KeyDistribution *distribution)
{
    return (double)distribution->moved / (double)MAX(distribution->compared, 1);
}

guint distribution_fullest(const KeyDistribution *distribution)
{
    guint fullest = 0;
    for (guint i = 1; i < distribution->regions; i++)
        fullest = distribution->counts[i] > distribution->counts[fullest] ? i : fullest;
    return fullest;
}

double distribution_mean(const KeyDistribution *distribution)
{
    return (double)distribution->keys / distribution->regions;
}

static int compare_sizes(gconstpointer a, gconstpointer b)
{
    return (GPOINTER_TO_SIZE(a) > GPOINTER_TO_SIZE(b)) -
           (GPOINTER_TO_SIZE(a) < GPOINTER_TO_SIZE(b));
}

/* The largest 5% of the groups count as no larger than the rest. Otherwise one very large group
 * would make any skew look like chance. */
double distribution_group_size(const KeyDistribution *distribution)
{
    g_autoptr(GList) sizes =
        g_list_sort(g_hash_table_get_values(distribution->group_sizes), compare_sizes);
    gsize most = GPOINTER_TO_SIZE(
        g_list_nth_data(sizes, g_hash_table_size(distribution->group_sizes) * 19 / 20));
    double rows = 0;
    double squares = 0;
    for (const GList *size = sizes; size; size = size->next) {
        double cut = (double)MIN(GPOINTER_TO_SIZE(size->data), most);
        rows += cut;
        squares += cut * cut;
    }
    return rows > 0 ? squares / rows : 1;
}

void distribution_profile(const KeyDistribution *distribution, double *heights, guint columns)
{
    double top = (double)MAX(distribution->counts[distribution_fullest(distribution)], 1);
    double mean = distribution_mean(distribution);
    for (guint64 column = 0; column < columns; column++) {
        guint64 first = column * distribution->regions / columns;
        double furthest = (double)distribution->counts[first];
        for (guint64 i = first; i < (column + 1) * distribution->regions / columns; i++)
            if (fabs((double)distribution->counts[i] - mean) > fabs(furthest - mean))
                furthest = (double)distribution->counts[i];
        heights[column] = furthest / top;
    }
}
