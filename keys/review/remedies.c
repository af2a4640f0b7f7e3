#include "keys/review/remedies.h"

#include <xxhash.h>

#include "keys/language/decode.h"
#include "keys/language/encode.h"
#include "keys/parse/parse.h"

static guint highest(const guint *counts, guint regions)
{
    guint most = 0;
    for (guint i = 0; i < regions; i++)
        most = MAX(most, counts[i]);
    return most;
}

gboolean remedy_is_even(const guint *counts, guint regions)
{
    double total = 0;
    for (guint i = 0; i < regions; i++)
        total += counts[i];
    double mean = total / regions;
    guint most = highest(counts, regions);
    return most < total &&
           most <= MAX(mean * EVEN_ENOUGH, mean + distribution_noise(regions, mean, 1));
}

guint *remedy_count(const KeyDistribution *distribution, const GArray *splits)
{
    const GArray *keys = distribution->sample.keys;
    guint *counts = g_new0(guint, splits->len + 1);
    for (guint i = 0; i < keys->len; i++)
        counts[splits_region_of(splits, g_array_index(keys, Bytes, i))]++;
    return counts;
}

static GArray *splits_by(const SplitMethod *method, guint regions, GStringChunk *arena)
{
    g_autofree char *text =
        g_strdup_printf("field k text\nkey {k}\nsplits %s %u\n", method->statement, regions);
    g_autoptr(Scheme) scheme = scheme_parse("advice", bytes_of(text), NULL, NULL);
    return scheme ? encode_splits(scheme, arena, NULL) : NULL;
}

const SplitMethod *remedy_split_method(const KeyDistribution *distribution)
{
    static const SplitMethod methods[] = {
        {"hex", "HexStringSplit"}, {"decimal", "DecimalStringSplit"}, {"uniform", "UniformSplit"}};
    guint regions = distribution->regions;
    g_autoptr(GStringChunk) arena = g_string_chunk_new(4096);
    g_autofree guint *present = remedy_count(distribution, distribution->splits);
    guint least = highest(present, regions);
    const SplitMethod *best = NULL;
    for (const SplitMethod *method = methods; method < methods + G_N_ELEMENTS(methods); method++) {
        g_autoptr(GArray) splits = splits_by(method, regions, arena);
        g_autofree guint *counts = splits ? remedy_count(distribution, splits) : NULL;
        if (counts && remedy_is_even(counts, regions) && highest(counts, regions) < least) {
            least = highest(counts, regions);
            best = method;
        }
    }
    return best;
}

Record remedy_record(const KeyDistribution *distribution, guint index, GStringChunk *arena)
{
    Decoded decoded;
    Bytes key = g_array_index(distribution->sample.keys, Bytes, index);
    return decode_key_by_any(distribution->scheme, key, arena, &decoded) ? decoded.record
                                                                         : (Record){0};
}

gboolean remedy_hash_spreads(const KeyDistribution *distribution, int field)
{
    const GArray *keys = distribution->sample.keys;
    g_autofree guint *counts = g_new0(guint, distribution->regions);
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    g_autoptr(GString) input = g_string_new(NULL);
    for (guint i = 0; i < keys->len; i++) {
        g_string_truncate(input, 0);
        g_string_chunk_clear(arena);
        Record record = field < 0 ? (Record){0} : remedy_record(distribution, i, arena);
        if (field < 0)
            bytes_append(input, g_array_index(keys, Bytes, i));
        else if (record_get(&record, field))
            value_append(input, &record.values[field]);
        counts[XXH32(input->str, input->len, 0) % distribution->regions]++;
    }
    return remedy_is_even(counts, distribution->regions);
}

gboolean remedy_reversal_spreads(const KeyDistribution *distribution, int field)
{
    guint counts[10] = {0};
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    for (guint i = 0; i < distribution->sample.keys->len; i++) {
        g_string_chunk_clear(arena);
        Record record = remedy_record(distribution, i, arena);
        Bytes digits = record_get(&record, field) ? record.values[field].first : BYTES_NONE;
        if (digits.length && g_ascii_isdigit(digits.data[digits.length - 1]))
            counts[g_ascii_digit_value(digits.data[digits.length - 1])]++;
    }
    return remedy_is_even(counts, G_N_ELEMENTS(counts));
}
