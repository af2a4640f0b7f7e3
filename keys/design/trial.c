#include "keys/design/trial.h"

#include <math.h>
#include <xxhash.h>

#include "keys/language/encode.h"
#include "keys/language/evaluate.h"
#include "keys/language/rekey.h"
#include "keys/query/period.h"
#include "keys/review/population.h"

enum {
    MOST_STRETCHES = 50,
    FEWEST_STRETCHES = 10,
    USUAL_STRETCH_ROWS = 200,
    COSTED_ROWS = 5,
};
#define HEAVY_SHARE 0.1

/* Gives a workload's rows as records of another scheme. */
typedef struct {
    const Workload *workload;
    Rekey rekey;
} RowReading;

/* Records from a file have all their fields, so they can be tried where a copy would be refused. */
static RowReading reading_for(const Workload *workload, const Scheme *scheme)
{
    RowReading reading = {.workload = workload};
    rekey_init(&reading.rekey, workload->scheme, scheme, NULL);
    return reading;
}

/* A time that is known only as a period becomes the period's start. */
static void read_row(const RowReading *reading, guint row, Record *record)
{
    Record source;
    workload_record(reading->workload, row, &source);
    rekey_record(&reading->rekey, &source, record);
    for (int i = -1; (i = g_bit_nth_lsf(record->known, i)) >= 0;)
        record->values[i].high = record->values[i].low;
}

guint trial_stretches(const Workload *workload)
{
    guint rows = workload->rows->len;
    return CLAMP(rows / USUAL_STRETCH_ROWS, MIN(rows, FEWEST_STRETCHES), MOST_STRETCHES);
}

/* The highest of so many counts, as chance makes it in nine cases of ten. */
static double highest_by_chance(double mean, double counts)
{
    double rarity = log(counts * 10);
    return mean + sqrt(2 * mean * rarity) + rarity / 3;
}

/* A sample may have a row twice, and so may a file. */
static gboolean is_new_record(const Workload *workload, guint row, GHashTable *records)
{
    Record record;
    workload_record(workload, row, &record);
    guint32 fields = workload->scheme->key->fields | workload->extra_fields;
    return g_hash_table_add(records, GSIZE_TO_POINTER(record_digest(&record, fields)));
}

static gboolean count_rows(const Workload *workload, KeyDistribution *distribution, Trial *trial,
                           GError **error)
{
    RowReading reading = reading_for(workload, distribution->scheme);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) records = g_hash_table_new(NULL, NULL);
    g_autofree guint64 *before = g_new0(guint64, distribution->regions);
    guint64 stretches = trial_stretches(workload);
    guint row = 0;
    for (guint64 stretch = 1; stretch <= stretches; stretch++) {
        guint first = row;
        for (; row < stretch * workload->rows->len / stretches; row++) {
            Record record;
            EncodedKey encoded;
            read_row(&reading, row, &record);
            if (!encode_key(distribution->scheme, &record, row, distribution->arena, &encoded,
                            error))
                return FALSE;
            guint64 digest = XXH64(encoded.key.data, encoded.key.length, 0);
            trial->keys_digest += digest;
            if (!distribution->skips_advice && is_new_record(workload, row, records))
                trial->shared_keys += !g_hash_table_add(seen, GSIZE_TO_POINTER(digest));
            distribution_add_encoded(distribution, &record, &encoded);
        }
        for (guint i = 0; i < distribution->regions; i++) {
            trial->hottest =
                fmax(trial->hottest, (double)(distribution->counts[i] - before[i]) / (row - first));
            before[i] = distribution->counts[i];
        }
    }
    return TRUE;
}

static ReviewOptions usual_options(const Scheme *scheme)
{
    Period period = {0};
    period_parse(POPULATION_MONTH, scheme->zone, &period, NULL);
    return (ReviewOptions){.period = period.span, .heavy_share = HEAVY_SHARE};
}

gboolean trial_run(const Workload *workload, const Scheme *scheme, const GArray *splits,
                   gboolean gives_advice, Trial *trial, GError **error)
{
    KeyDistribution *distribution = distribution_new(scheme, splits, NULL);
    distribution->origin = workload->origin;
    distribution->skips_advice = !gives_advice;
    *trial = (Trial){.distribution = distribution};
    if (!count_rows(workload, distribution, trial, error))
        return FALSE;
    ReviewOptions options = usual_options(scheme);
    trial->review = review_new(distribution, &options);

    double regions = distribution->regions;
    double stretches = trial_stretches(workload);
    double mean = distribution_mean(distribution);
    double chance_fullest = highest_by_chance(mean, regions) / mean;
    double chance_hottest =
        highest_by_chance(mean / stretches, regions * stretches) * stretches / workload->rows->len;
    trial->is_past_chance = trial->review->fullest > chance_fullest;
    trial->compared_fullest = fmax(trial->review->fullest, chance_fullest);
    trial->compared_hottest = fmax(trial->hottest, chance_hottest);
    return TRUE;
}

void trial_clear(Trial *trial)
{
    g_clear_pointer(&trial->review, review_free);
    g_clear_pointer(&trial->distribution, distribution_free);
}

/* A row with a made-up value for each field that it lacks, since a reader may give any. */
static Record whole_record(const Workload *workload, const Scheme *scheme, guint row,
                           GStringChunk *arena)
{
    RowReading reading = reading_for(workload, scheme);
    RecordMaker maker = record_maker_new(scheme, G_MAXUINT32);
    maker.has_phones = FALSE;
    Record record;
    Record made_up;
    read_row(&reading, row, &record);
    made_up_record(&maker, made_up_subject(&maker, row, arena), usual_options(scheme).period.first,
                   row, arena, &made_up);
    for (int field = -1; (field = g_bit_nth_lsf(made_up.known & ~record.known, field)) >= 0;)
        record_set(&record, field, made_up.values[field]);
    return record;
}

ReadPattern trial_assume_read(const Workload *workload, const Scheme *scheme)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    Record record = whole_record(workload, scheme, 0, arena);
    return read_pattern_assume(scheme, &record);
}

ReadCost trial_read(const Workload *workload, const Scheme *scheme, ReadPattern read)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    ReadCost most = {0, TRUE};
    for (guint64 i = 0; i < COSTED_ROWS; i++) {
        guint row = (guint)((2 * i + 1) * workload->rows->len / COSTED_ROWS / 2);
        Record record = whole_record(workload, scheme, row, arena);
        /* The same fields narrow the scans of every row. */
        ReadCost cost = i ? (ReadCost){read_pattern_scans(scheme, read, &record), most.is_narrow}
                          : read_pattern_cost(scheme, read, &record);
        if (!cost.scans)
            return cost;
        most = (ReadCost){MAX(most.scans, cost.scans), cost.is_narrow};
    }
    return most;
}

/* Each row's key up to its time, sorted. The caller owns the array of Bytes. */
static GArray *sorted_prefixes(const Workload *workload, const Scheme *scheme, GStringChunk *arena)
{
    RowReading reading = reading_for(workload, scheme);
    GArray *prefixes = g_array_new(FALSE, FALSE, sizeof(Bytes));
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint row = 0; row < workload->rows->len; row++) {
        Record record;
        read_row(&reading, row, &record);
        g_string_truncate(text, 0);
        for (guint i = 0;
             i < scheme->segment_count && !(scheme->segments[i]->fields & scheme_time_bit(scheme));
             i++)
            bytes_append(text, evaluate_for(scheme, &record, scheme->segments[i], arena).first);
        g_array_append_vals(prefixes, (Bytes[]){bytes_copy(arena, bytes_of_string(text))}, 1);
    }
    g_array_sort(prefixes, bytes_compare_at);
    return prefixes;
}

GArray *trial_find_splits(const Workload *workload, const Scheme *scheme, guint regions,
                          GStringChunk *arena)
{
    g_autoptr(GArray) sorted = sorted_prefixes(workload, scheme, arena);
    const Bytes *prefixes = (const Bytes *)sorted->data;
    g_autoptr(GArray) cuts = g_array_new(FALSE, FALSE, sizeof(guint)); /* where a split may be */
    for (guint row = 1; row <= sorted->len; row++)
        if (row == sorted->len || !bytes_equal(prefixes[row - 1], prefixes[row]))
            g_array_append_val(cuts, row);
    if (cuts->len < regions)
        return NULL;
    GArray *splits = g_array_new(FALSE, FALSE, sizeof(Bytes));
    guint start = 0;
    for (guint i = 0; splits->len + 1 < regions; i++) {
        guint row = g_array_index(cuts, guint, i);
        guint left = regions - splits->len;
        double wanted = start + (double)(sorted->len - start) / left;
        gboolean next_is_closer = g_array_index(cuts, guint, i + 1) - wanted < wanted - row;
        if (next_is_closer && cuts->len - i > left)
            continue;
        gsize length = bytes_common_length(prefixes[row - 1], prefixes[row]) + 1;
        g_array_append_vals(splits, (Bytes[]){bytes_head(prefixes[row], length)}, 1);
        start = row;
    }
    return splits;
}

const char *trial_made_up_fault(const Scheme *scheme, const GArray *splits)
{
    g_autoptr(KeyDistribution) distribution = distribution_new(scheme, splits, NULL);
    distribution->skips_advice = TRUE;
    ReviewOptions options = usual_options(scheme);
    Population population = {1, WORKLOAD_SAMPLED_ROWS, options.period, TRUE};
    if (!population_count(&population, distribution, NULL, NULL))
        return NULL;
    g_autoptr(Review) review = review_new(distribution, &options);
    return review->worst == FINDING_FAIL ? g_array_index(review->findings, Finding, 0).check : NULL;
}
