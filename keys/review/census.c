#include "keys/review/census.h"

#include <math.h>

#include "keys/language/encode.h"
#include "keys/query/query.h"

enum {
    MAX_COMPARED = 50000,
    SHARES = 4,
    FEWEST_SHARED = 100000,
    SEED_STEP = 1 << 28,
    MAX_CLUMPS = 1000000
};

Census *census_new(const Scheme *scheme, const GArray *splits, const Scheme *baseline)
{
    Census census = {.scheme = scheme,
                     .splits = splits,
                     .regions = splits->len + 1,
                     .counts = g_new0(guint64, splits->len + 1),
                     .clumps = g_hash_table_new(NULL, NULL),
                     .baseline = baseline,
                     .arena = g_string_chunk_new(1024)};
    return g_memdup2(&census, sizeof census);
}

void census_free(Census *census)
{
    g_string_chunk_free(census->arena);
    g_hash_table_unref(census->clumps);
    g_free(census->counts);
    g_free(census);
}

guint census_region_of(const Census *census, Bytes key)
{
    guint low = 0;
    for (guint high = census->splits->len; low < high;) {
        guint middle = (low + high) / 2;
        if (bytes_compare(g_array_index(census->splits, Bytes, middle), key) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void fill(const Scheme *scheme, Record *record, Bytes phone, gint64 time, guint32 lot)
{
    for (int i = 0; i < scheme->field_count; i++) {
        const Field *field = &scheme->fields[i];
        const Value *domain = &field->expr->domain;
        gint64 number = lot % 600;
        if (!(scheme->key->fields & 1U << i))
            continue;
        if (i == query_first_field(scheme) && field->type == FIELD_INT)
            bytes_to_number(phone, &number);
        if (field->type == FIELD_TIME)
            record_set(record, i, value_number(time));
        else if (field->type == FIELD_INT)
            record_set(
                record, i,
                value_number(number >= domain->low && number <= domain->high
                                 ? number
                                 : domain->low + (gint64)((guint64)number % value_count(domain))));
        else
            record_set(
                record, i,
                value_text(bytes_skip(
                    phone, phone.length - MIN(phone.length, field->expr->shape.max_length))));
    }
}

Record census_record(const Scheme *scheme, Bytes phone, gint64 time, guint32 lot)
{
    Record record = {0};
    fill(scheme, &record, phone, time, lot);
    return record;
}

static void compare(Census *census, const Record *record, Bytes key)
{
    const Scheme *baseline = census->baseline;
    Record other = {0};
    EncodedKey encoded;
    for (int i = 0; i < baseline->field_count; i++) {
        const Value *value =
            record_get(record, scheme_field_named(census->scheme, baseline->fields[i].name));
        if (value && value->type == baseline->fields[i].expr->domain.type)
            record_set(&other, i, *value);
    }
    census->compared++;
    census->moved += !encode_key(baseline, &other, census->keys, census->arena, &encoded, NULL) ||
                     !bytes_equal(encoded.key, key);
}

/* Returns the region, or -1. */
static int count(Census *census, const Record *record, GError **error)
{
    EncodedKey encoded;
    if (census->keys % 64 == 0)
        g_string_chunk_clear(census->arena);
    if (!encode_key(census->scheme, record, census->keys, census->arena, &encoded, error))
        return -1;
    if (census->baseline && census->compared < MAX_COMPARED)
        compare(census, record, encoded.key);
    guint region = census_region_of(census, encoded.key);
    census->counts[region]++;
    census->keys++;
    census->negative += encoded.salt.type == VALUE_NUMBER && encoded.salt.high < 0;
    return (int)region;
}

gboolean census_add(Census *census, const Record *record, GError **error)
{
    int region = count(census, record, error);
    const Value *who = record_get(record, query_first_field(census->scheme));
    gsize clump = (gsize)region;
    for (gsize i = 0; who && who->type == VALUE_TEXT && i < who->first.length; i++)
        clump = clump * 1099511628211U + (guint8)who->first.data[i];
    guint rows = GPOINTER_TO_UINT(g_hash_table_lookup(census->clumps, GSIZE_TO_POINTER(clump)));
    if (region >= 0 && (rows || g_hash_table_size(census->clumps) < MAX_CLUMPS))
        g_hash_table_insert(census->clumps, GSIZE_TO_POINTER(clump), GUINT_TO_POINTER(rows + 1));
    return region >= 0;
}

gboolean census_add_phone(Census *census, Bytes phone, Span period, GRand *random, GError **error)
{
    guint32 lot = g_rand_int(random);
    Record record;
    record.known = 0;
    fill(census->scheme, &record, phone,
         period.first + (gint64)((double)(period.last - period.first) * lot / G_MAXUINT32), lot);
    return count(census, &record, error) >= 0;
}

/* A part of a population, counted on a thread of its own. */
typedef struct {
    Census *census;
    Population population;
    const gint *stop;
    GError *error;
} Share;

static gpointer count_share(gpointer data)
{
    Share *share = data;
    const Population *population = &share->population;
    g_autoptr(GRand) random = g_rand_new_with_seed(population->seed);
    for (guint64 i = 0;
         i < population->phones && !share->error && !(share->stop && g_atomic_int_get(share->stop));
         i++) {
        char phone[GENERATOR_PHONE_SIZE];
        generator_any_phone(random, population->favoured, phone);
        census_add_phone(share->census, bytes_of(phone), population->period, random, &share->error);
    }
    return NULL;
}

static void merge(Census *census, const Census *part)
{
    for (guint i = 0; i < census->regions; i++)
        census->counts[i] += part->counts[i];
    census->keys += part->keys;
    census->negative += part->negative;
    census->compared += part->compared;
    census->moved += part->moved;
}

/* The number of shares does not follow the machine's cores, so a seed gives one result anywhere. */
gboolean census_add_population(Census *census, const Population *population, const gint *stop,
                               GError **error)
{
    guint count = population->phones < FEWEST_SHARED ? 1 : SHARES;
    Share shares[SHARES];
    GThread *threads[SHARES];
    for (guint i = 0; i < count; i++) {
        shares[i] = (Share){census_new(census->scheme, census->splits, i ? NULL : census->baseline),
                            *population, stop, NULL};
        shares[i].population.seed += i * SEED_STEP;
        shares[i].population.phones = (population->phones + i) / count;
        threads[i] = g_thread_new("census", count_share, &shares[i]);
    }
    gboolean counted = TRUE;
    for (guint i = 0; i < count; i++) {
        g_thread_join(threads[i]);
        merge(census, shares[i].census);
        census_free(shares[i].census);
        if (shares[i].error)
            g_propagate_error(counted ? error : NULL, shares[i].error);
        counted = counted && !shares[i].error;
    }
    return counted;
}

guint census_fullest(const Census *census)
{
    guint fullest = 0;
    for (guint i = 1; i < census->regions; i++)
        fullest = census->counts[i] > census->counts[fullest] ? i : fullest;
    return fullest;
}

double census_mean(const Census *census)
{
    return (double)census->keys / census->regions;
}

static int compare_sizes(gconstpointer a, gconstpointer b)
{
    return (GPOINTER_TO_UINT(a) > GPOINTER_TO_UINT(b)) -
           (GPOINTER_TO_UINT(a) < GPOINTER_TO_UINT(b));
}

/* The largest twentieth are cut down to the next, so that a heavy caller is not taken for noise. */
double census_clump(const Census *census)
{
    g_autoptr(GList) sizes = g_list_sort(g_hash_table_get_values(census->clumps), compare_sizes);
    guint most =
        GPOINTER_TO_UINT(g_list_nth_data(sizes, g_hash_table_size(census->clumps) * 19 / 20));
    double rows = 0;
    double squares = 0;
    for (const GList *size = sizes; size; size = size->next) {
        double cut = MIN(GPOINTER_TO_UINT(size->data), most);
        rows += cut;
        squares += cut * cut;
    }
    return rows > 0 ? squares / rows : 1;
}

void census_profile(const Census *census, double *heights, guint columns)
{
    double top = (double)MAX(census->counts[census_fullest(census)], 1);
    double mean = census_mean(census);
    for (guint64 column = 0; column < columns; column++) {
        guint64 first = column * census->regions / columns;
        double oddest = (double)census->counts[first];
        for (guint64 i = first; i < (column + 1) * census->regions / columns; i++)
            if (fabs((double)census->counts[i] - mean) > fabs(oddest - mean))
                oddest = (double)census->counts[i];
        heights[column] = oddest / top;
    }
}
