/* The shares that a sample gives, on tables of many shapes that are too large to read whole. Each
 * table is a sorted array, and a row's timestamp is its age from 0 to 999. */
#include <math.h>

#include "base/cancel.h"
#include "jobs/sample/random_keys.h"
#include "jobs/sample/row_sample.h"

enum {
    ROWS = 400000,
    AGES = 1000,
    NEWEST = 700, /* the first age of the newest 30% */
};

#define STATED_ERROR 0.08 /* in docs/limits.md */

typedef struct {
    Source base;
    GArray *keys;
    gboolean (*is_deleted)(guint index); /* may be NULL */
    gint calls, keys_sent;
    gint passed[2]; /* deleted rows, forwards and backwards */
} Table;

static guint find(const GArray *keys, Bytes key)
{
    guint low = 0;
    for (guint high = keys->len; low < high;) {
        guint middle = (low + high) / 2;
        if (bytes_compare(g_array_index(keys, TimedKey, middle).key, key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static Page *fetch(Source *source, const Scan *scan, guint rows,
                   GCancellable *cancellable G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    Table *table = (Table *)source;
    guint first = find(table->keys, scan->start);
    guint end = scan->stop.length ? find(table->keys, scan->stop) : table->keys->len;
    Page *page = page_new();
    for (guint i = 0; i < end - first && page->rows->len < rows; i++) {
        guint index = scan->reversed ? end - 1 - i : first + i;
        const TimedKey *key = &g_array_index(table->keys, TimedKey, index);
        gboolean is_deleted = table->is_deleted && table->is_deleted(index);
        if (is_deleted)
            g_atomic_int_inc(&table->passed[scan->reversed ? 1 : 0]);
        if (is_deleted && !scan->with_hidden)
            continue;
        page_add_cell(page, (Cell){bytes_of(key->time >= NEWEST ? "f:new" : "f:old"), bytes_of("x"),
                                   key->time, CELL_PUT});
        page_add_row(page, key->key);
    }
    page_seal(page);
    page->more = page->rows->len == rows;
    g_atomic_int_inc(&table->calls);
    g_atomic_int_add(&table->keys_sent, (gint)page->rows->len);
    return page;
}

static void clear(Source *source)
{
    g_array_unref(((Table *)source)->keys);
}

/* `row` counts up in the order of writing. */
typedef void KeyWriter(GString *key, guint row, GRand *random);

static guint pick(GRand *random, guint count)
{
    return (guint)g_rand_int_range(random, 0, (gint32)count);
}

static guint scramble(guint number)
{
    number = (number + 1) * 2654435761U;
    number = (number ^ number >> 15) * 2246822519U;
    return number ^ number >> 13;
}

static void append_date(GString *key, guint row, gboolean has_marks)
{
    /* Ten months, without the cost of a calendar. */
    guint seconds = row * 60;
    guint days = seconds / 86400;
    g_string_append_printf(key, has_marks ? "%u-%02u-%02u %02u:%02u:00" : "%u%02u%02u%02u%02u00",
                           2019 + (days / 28 + 7) / 12, (days / 28 + 7) % 12 + 1, days % 28 + 1,
                           seconds / 3600 % 24, seconds / 60 % 60);
}

static void append_binary(GString *key, guint64 number, guint bytes)
{
    while (bytes--)
        g_string_append_c(key, (char)(number >> 8 * bytes));
}

static void salt_time(GString *key, guint row, GRand *random)
{
    g_string_printf(key, "%02u_%u_%u", pick(random, row < ROWS / 10 * 7 ? 16 : 12),
                    1699000000 + row * 7, pick(random, 100000));
}

static void many_salts_date(GString *key, guint row, GRand *random)
{
    g_string_printf(key, "%03u_", pick(random, 300));
    append_date(key, row, TRUE);
}

static void growing_rate(GString *key, guint row, GRand *random)
{
    append_binary(key, pick(random, 8), 1);
    append_binary(key, 1700000000000 + (guint64)(sqrt(row) * 1e7), 8);
}

static void few_rows_each(GString *key, guint row, GRand *random)
{
    guint phone = scramble(pick(random, 8000));
    g_string_printf(key, "%02u_1%u%09u_", phone % 97, 3 + phone % 3 * 2, phone % 1000000000);
    append_date(key, row, TRUE);
}

static void many_rows_each(GString *key, guint row, GRand *random)
{
    guint device = scramble(pick(random, 500));
    g_string_printf(key, "%08x%08x_", device, scramble(device));
    append_date(key, row, FALSE);
}

static void binary_ids(GString *key, guint row, GRand *random)
{
    append_binary(key, scramble(pick(random, 1000)), 4);
    append_binary(key, G_MAXINT64 - 1700000000000 - row * 997ULL, 8);
}

static void uneven_names(GString *key, guint row, GRand *random)
{
    g_string_printf(key, "user%u|%u", (guint)pow(3000, g_rand_double(random)), 1700000000 + row);
}

static void counter(GString *key, guint row, GRand *random G_GNUC_UNUSED)
{
    g_string_printf(key, "order-%012u", row);
}

/* Only the newest 2% have a salt. */
static void late_salt(GString *key, guint row, GRand *random)
{
    if (row >= ROWS / 50 * 49)
        g_string_printf(key, "%c_", 'a' + pick(random, 16));
    g_string_append_printf(key, "%u_%u", 1700000000 + row, pick(random, 1000));
}

static Table *table_new(KeyWriter *write, GStringChunk *arena)
{
    static const SourceOps ops = {.clear = clear};
    static const RowReader reader = {.fetch = fetch};
    Table *table = (Table *)source_new(sizeof *table, &ops);
    table->base.reader = &reader;
    table->keys = g_array_new(FALSE, FALSE, sizeof(TimedKey));
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GString) key = g_string_new(NULL);
    for (guint row = 0; row < ROWS; row++) {
        write(g_string_truncate(key, 0), row, random);
        TimedKey written = {bytes_copy(arena, bytes_of_string(key)), row / (ROWS / AGES)};
        g_array_append_val(table->keys, written);
    }
    g_array_sort(table->keys, bytes_compare_at);
    return table;
}

/* They differ in size, as regions do that have split by themselves. */
static Regions *split(const GArray *keys, guint count)
{
    Regions *regions = regions_new();
    Bytes start = BYTES_NONE;
    for (guint i = 1; i <= count; i++) {
        guint row = (guint)((i - scramble(i) % 100 / 150.0) * ROWS / count);
        Bytes end = i < count ? g_array_index(keys, TimedKey, row).key : BYTES_NONE;
        regions_add(regions, start, end, bytes_of("server:1"), BYTES_NONE);
        start = end;
    }
    return regions;
}

static double share_from(const WeightedKeys *sample, gint64 age)
{
    double rows = 0;
    for (guint i = 0; i < sample->keys->len; i++)
        if (g_array_index(sample->keys, TimedKey, i).time >= age)
            rows += g_array_index(sample->weights, double, i);
    return rows / weighted_keys_rows(sample);
}

static void check_shape(KeyWriter *write)
{
    static const guint region_counts[] = {1, 16, 2000};
    g_autoptr(GStringChunk) arena = g_string_chunk_new(1 << 20);
    Table *table = table_new(write, arena);
    g_autoptr(Source) source = &table->base;
    for (gsize i = 0; i < G_N_ELEMENTS(region_counts); i++) {
        g_autoptr(Regions) regions = split(table->keys, region_counts[i]);
        g_auto(Sampler) sampler = sampler_new(source, "t", regions, NULL);
        table->calls = table->keys_sent = 0;
        g_autoptr(RowSample) sample = row_sample_read(&sampler, SAMPLE_FOR_SHARES, NULL);
        double column = columns_holding(sample->columns, bytes_of("f:new"))->share;
        double rows = weighted_keys_rows(sample->keys);
        g_test_message(
            "%u regions: %d calls, %d keys; %.0f rows, 30%% as %.3f and %.3f, 2%% as %.3f",
            region_counts[i], table->calls, table->keys_sent, rows,
            share_from(sample->keys, NEWEST), column, share_from(sample->keys, 980));
        g_assert_cmpfloat_with_epsilon(share_from(sample->keys, NEWEST), 0.3, STATED_ERROR);
        g_assert_cmpfloat_with_epsilon(column, 0.3, STATED_ERROR);
        g_assert_cmpfloat(share_from(sample->keys, 980), >, 0);
        g_assert_cmpfloat(share_from(sample->keys, 980), <, 0.06);
        g_assert_cmpfloat_with_epsilon(log2(rows / ROWS), 0, 1);
        g_assert_cmpint(table->calls, <, 4000);
        g_assert_cmpint(table->keys_sent, <, 250000);
    }
}

static void test_salt_time(void)
{
    check_shape(salt_time);
}

static void test_many_salts_date(void)
{
    check_shape(many_salts_date);
}

static void test_growing_rate(void)
{
    check_shape(growing_rate);
}

static void test_few_rows_each(void)
{
    check_shape(few_rows_each);
}

static void test_many_rows_each(void)
{
    check_shape(many_rows_each);
}

static void test_binary_ids(void)
{
    check_shape(binary_ids);
}

static void test_uneven_names(void)
{
    check_shape(uneven_names);
}

static void test_counter(void)
{
    check_shape(counter);
}

static void test_late_salt(void)
{
    check_shape(late_salt);
}

/* A fifth of the rows are of one id, which is among 50,000 small ones. */
static void one_busy_id(GString *key, guint row, GRand *random)
{
    g_string_printf(key, "%05u_%u", row % 5 ? pick(random, 50000) : 31415, 1700000000 + row);
}

static void test_random_keys(void)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(1 << 20);
    Table *table = table_new(one_busy_id, arena);
    g_autoptr(Source) source = &table->base;
    g_autoptr(Regions) regions = split(table->keys, 3);
    g_auto(Sampler) sampler = sampler_new(source, "t", regions, NULL);
    g_autoptr(WeightedKeys) estimate = row_sample_read_keys(&sampler, SAMPLE_FOR_TYPES);
    sampler.deadline = seconds_from_now(0);
    g_assert_null(random_keys_read(&sampler, estimate, 20000));

    sampler.deadline = seconds_from_now(3600);
    g_autoptr(WeightedKeys) sample = random_keys_read(&sampler, estimate, 20000);
    const GArray *keys = sample->keys;
    double busy = find(keys, bytes_of("31416")) - find(keys, bytes_of("31415"));
    g_assert_false(sample->is_whole);
    g_assert_cmpfloat_with_epsilon(keys->len, 18750, 1251);
    g_assert_cmpfloat_with_epsilon(weighted_keys_rows(sample), ROWS, 0.5);
    g_assert_cmpfloat_with_epsilon(busy / keys->len, 0.2, 0.01);
    g_assert_cmpfloat_with_epsilon(share_from(sample, NEWEST), 0.3, 0.01);
}

/* A queue in each quarter of the table, of which the first fifth is left. */
static gboolean is_late_in_quarter(guint index)
{
    return index % (ROWS / 4) >= ROWS / 20;
}

static void test_deleted_rows(void)
{
    static const guint region_counts[] = {1, 16};
    g_autoptr(GStringChunk) arena = g_string_chunk_new(1 << 20);
    Table *table = table_new(many_salts_date, arena);
    g_autoptr(Source) source = &table->base;
    table->is_deleted = is_late_in_quarter;
    const int deleted = ROWS / 5 * 4;
    for (gsize i = 0; i < G_N_ELEMENTS(region_counts) * 2; i++) {
        g_autoptr(Regions) regions = split(table->keys, region_counts[i / 2]);
        g_auto(Sampler) sampler = sampler_new(source, "t", regions, NULL);
        SampleEffort effort = i % 2 ? SAMPLE_FOR_SHARES : SAMPLE_FOR_TYPES;
        table->passed[0] = table->passed[1] = 0;
        g_autoptr(RowSample) sample = row_sample_read(&sampler, effort, NULL);
        const GArray *keys = sample->keys->keys;
        g_test_message("%u regions: passed %d forwards and %d backwards; %.0f rows, 30%% as %.3f",
                       region_counts[i / 2], table->passed[0], table->passed[1],
                       weighted_keys_rows(sample->keys), share_from(sample->keys, NEWEST));
        g_assert_cmpint(table->passed[0], <, 3L * deleted);
        g_assert_cmpint(table->passed[1], <, deleted / 10);
        for (guint at = 0; at < keys->len; at++)
            g_assert_false(
                is_late_in_quarter(find(table->keys, g_array_index(keys, TimedKey, at).key)));
        if (effort == SAMPLE_FOR_SHARES) {
            g_assert_cmpfloat_with_epsilon(share_from(sample->keys, NEWEST), 0.3, STATED_ERROR);
            g_assert_cmpfloat_with_epsilon(
                log2(weighted_keys_rows(sample->keys) / (ROWS - deleted)), 0, 1);
        }
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_set_nonfatal_assertions();
    g_test_add_func("/sampler/deleted-rows", test_deleted_rows);
    g_test_add_func("/sampler/salt-time", test_salt_time);
    g_test_add_func("/sampler/many-salts-date", test_many_salts_date);
    g_test_add_func("/sampler/growing-rate", test_growing_rate);
    g_test_add_func("/sampler/few-rows-each", test_few_rows_each);
    g_test_add_func("/sampler/many-rows-each", test_many_rows_each);
    g_test_add_func("/sampler/binary-ids", test_binary_ids);
    g_test_add_func("/sampler/uneven-names", test_uneven_names);
    g_test_add_func("/sampler/counter", test_counter);
    g_test_add_func("/sampler/late-salt", test_late_salt);
    g_test_add_func("/sampler/random-keys", test_random_keys);
    return g_test_run();
}
