/* Reversed scans that are read forward in pieces: their rows, and what they cost. Each table is a
 * sorted array of keys. */
#include <math.h>

#include "base/error.h"
#include "cluster/rows/reverser.h"

enum {
    ROWS = 20000,
    PAGE_ROWS = 100,
    LARGE_VALUE = 1 << 20,
};

typedef struct {
    Source base;
    GArray *keys;
    GStringChunk *arena;
    GRand *random;
    Bytes value;
    guint lowest_match; /* a scan with a column prefix skips the rows below this one */
    double failing;     /* the share of the calls that fail */
    guint growth;       /* rows that are added at the high end after each call */
    guint calls, read_forward, read_reversed;
} Table;

static guint count_below(const Table *table, Bytes key)
{
    guint low = 0;
    for (guint high = table->keys->len; low < high;) {
        guint middle = (low + high) / 2;
        if (bytes_compare(g_array_index(table->keys, Bytes, middle), key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static guint count_before_stop(const Table *table, Bytes stop)
{
    return stop.length ? count_below(table, stop) : table->keys->len;
}

static void grow(Table *table)
{
    for (guint i = 0; i < table->growth; i++) {
        g_assert_cmpuint(table->keys->len, <, ROWS);
        g_autofree char *text = g_strdup_printf("z%06u", table->keys->len);
        Bytes key = bytes_copy(table->arena, bytes_of(text));
        g_array_append_val(table->keys, key);
    }
}

static Page *fetch(Source *source, const Scan *scan, guint rows,
                   GCancellable *cancellable G_GNUC_UNUSED, GError **error)
{
    Table *table = (Table *)source;
    table->calls++;
    if (g_rand_double(table->random) < table->failing) {
        cluster_fail(error, ERROR_CLOSED, "the connection was closed");
        return NULL;
    }
    guint first = count_below(table, scan->start);
    guint end = count_before_stop(table, scan->stop);
    Page *page = page_new();
    for (guint i = 0; i < end - first && page->rows->len < rows; i++) {
        guint index = scan->reversed ? end - 1 - i : first + i;
        ++*(scan->reversed ? &table->read_reversed : &table->read_forward);
        if (scan->column_prefix.length && index < table->lowest_match)
            continue;
        page_add_cell(
            page, (Cell){bytes_of("f:a"), .value = scan->keys_only ? BYTES_NONE : table->value});
        page_add_row(page, g_array_index(table->keys, Bytes, index));
    }
    page_seal(page);
    page->more = page->rows->len == rows;
    grow(table);
    return page;
}

static void clear(Source *source)
{
    Table *table = (Table *)source;
    g_array_unref(table->keys);
    g_string_chunk_free(table->arena);
    g_rand_free(table->random);
}

typedef void KeyWriter(GString *key, guint row, GRand *random);

static void write_counter(GString *key, guint row, GRand *random G_GNUC_UNUSED)
{
    g_string_printf(key, "row%012u", row + 995000);
}

static void write_binary(GString *key, guint row G_GNUC_UNUSED, GRand *random)
{
    for (int length = g_rand_int_range(random, 1, 9); length > 0; length--)
        g_string_append_c(key, (char)g_rand_int(random));
}

/* Many are the start of another, or the very next key after it. */
static void write_edge_bytes(GString *key, guint row G_GNUC_UNUSED, GRand *random)
{
    for (int length = g_rand_int_range(random, 1, 12); length > 0; length--)
        g_string_append_c(key, "\0\0\x01\xFE\xFF"[g_rand_int_range(random, 0, 5)]);
}

static void write_skewed(GString *key, guint row, GRand *random)
{
    g_string_printf(key, "tenant-%06.0f/%0300d/%012.0f/%x", exp(pow(g_rand_double(random), 4) * 13),
                    0, exp(g_rand_double(random) * 25), row);
}

/* Whatever key is put between two of these, nearly all the rows are on one side of it. */
static void write_stairs(GString *key, guint row, GRand *random G_GNUC_UNUSED)
{
    g_string_printf(key, "%0*d%03u", (int)(row / 200 + 1), 1, row % 200);
}

static KeyWriter *const WRITERS[] = {write_counter, write_binary, write_edge_bytes, write_skewed,
                                     write_stairs};

static Source *table_new(KeyWriter *write, guint rows, guint32 seed)
{
    static const SourceOps ops = {.clear = clear};
    static const RowReader reader = {.fetch = fetch};
    Table *table = (Table *)source_new(sizeof(Table), &ops);
    table->base.reader = &reader;
    table->random = g_rand_new_with_seed(seed);
    table->arena = g_string_chunk_new(4096);
    table->keys = g_array_new(FALSE, FALSE, sizeof(Bytes));
    g_autoptr(GHashTable) known =
        g_hash_table_new_full(bytes_hash_at, bytes_equal_at, g_free, NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint row = 0; row < rows; row++) {
        write(g_string_truncate(text, 0), row, table->random);
        Bytes key = bytes_copy(table->arena, bytes_of_string(text));
        if (g_hash_table_add(known, g_memdup2(&key, sizeof key)))
            g_array_append_val(table->keys, key);
    }
    g_array_sort(table->keys, bytes_compare_at);
    return &table->base;
}

/* Reads the scan, and asks again after each failure. */
static void assert_reversed(Table *table, Scan scan, guint limit, guint rows, gboolean is_first)
{
    scan.table = "t";
    scan.reversed = TRUE;
    guint next = count_before_stop(table, scan.stop);
    guint lowest = MIN(MAX(count_below(table, scan.start), table->lowest_match), next);
    if (limit && next - lowest > limit)
        lowest = next - limit;
    Reverser *reverser = reverser_new(&scan, limit, is_first);
    for (gboolean more = TRUE; more;) {
        g_autoptr(GError) error = NULL;
        g_autoptr(Page) page = reverser_next(reverser, &table->base, rows, NULL, &error);
        g_assert_true(page || error_is(error, ERROR_CLOSED));
        for (guint i = 0; page && i < page->rows->len; i++) {
            g_assert_cmpuint(next--, >, lowest);
            g_assert_true(
                bytes_equal(page_row(page, i)->key, g_array_index(table->keys, Bytes, next)));
        }
        more = !page || page->more;
    }
    g_assert_cmpuint(next, ==, lowest);
    reverser_free(reverser);
}

/* No bound, a key of the table, or the start of one. */
static Bytes pick_bound(Table *table)
{
    if (table->keys->len == 0 || g_rand_int_range(table->random, 0, 3) == 0)
        return BYTES_NONE;
    Bytes key = g_array_index(table->keys, Bytes, g_rand_int(table->random) % table->keys->len);
    return bytes_head(key, g_rand_int(table->random) % (2 * key.length) + 1);
}

static void test_random_scans(void)
{
    for (guint32 seed = 0; seed < 400; seed++) {
        g_autoptr(Source) source =
            table_new(WRITERS[seed % G_N_ELEMENTS(WRITERS)], seed * seed % 701, seed);
        Table *table = (Table *)source;
        table->failing = seed % 3 ? 0 : 0.3;
        const Scan scan = {.start = pick_bound(table), .stop = pick_bound(table)};
        guint limit = seed % 7 ? 0 : g_rand_int(table->random) % 300;
        assert_reversed(table, scan, limit, 1 + g_rand_int(table->random) % 12, seed % 4 > 0);
    }
}

static void test_each_row_is_read_once(void)
{
    for (gsize i = 0; i < G_N_ELEMENTS(WRITERS); i++) {
        g_autoptr(Source) source = table_new(WRITERS[i], ROWS, 1);
        Table *table = (Table *)source;
        assert_reversed(table, (Scan){0}, 0, PAGE_ROWS, TRUE);
        guint rows = table->keys->len;
        g_test_message("%u rows: %u calls, %u in reverse", rows, table->calls,
                       table->read_reversed);
        g_assert_cmpuint(table->read_forward, ==, rows);
        g_assert_cmpuint(table->read_reversed, <, rows / 25);
        g_assert_cmpuint(table->calls, <, 3 * rows / PAGE_ROWS);
    }
}

static void test_large_rows_are_not_all_held(void)
{
    g_autofree char *value = g_malloc0(LARGE_VALUE);
    for (gsize i = 0; i < G_N_ELEMENTS(WRITERS); i++) {
        g_autoptr(Source) source = table_new(WRITERS[i], ROWS / 10, 1);
        Table *table = (Table *)source;
        table->value = (Bytes){value, LARGE_VALUE};
        assert_reversed(table, (Scan){0}, 0, 4, FALSE);
        g_assert_cmpuint(table->read_forward, >, table->keys->len);
        g_assert_cmpuint(table->read_forward, <, 2 * (gsize)table->keys->len);
    }
}

static void test_a_filter_is_tried_on_the_highest_rows_first(void)
{
    for (gsize i = 0; i < G_N_ELEMENTS(WRITERS); i++) {
        g_autoptr(Source) source = table_new(WRITERS[i], ROWS, 1);
        Table *table = (Table *)source;
        table->lowest_match = table->keys->len - 100;
        assert_reversed(table, (Scan){.column_prefix = bytes_of("a")}, 100, PAGE_ROWS, TRUE);
        g_assert_cmpuint(table->read_forward, <, 2000);
    }
}

static void test_a_faster_writer_does_not_hold_it_up(void)
{
    g_autoptr(Source) source = table_new(write_counter, 100, 1);
    Table *table = (Table *)source;
    table->growth = 10;
    assert_reversed(table, (Scan){0}, 0, 4, TRUE);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/reverser/random-scans", test_random_scans);
    g_test_add_func("/reverser/each-row-is-read-once", test_each_row_is_read_once);
    g_test_add_func("/reverser/large-rows-are-not-all-held", test_large_rows_are_not_all_held);
    g_test_add_func("/reverser/a-filter-is-tried-on-the-highest-rows-first",
                    test_a_filter_is_tried_on_the_highest_rows_first);
    g_test_add_func("/reverser/a-faster-writer-does-not-hold-it-up",
                    test_a_faster_writer_does_not_hold_it_up);
    return g_test_run();
}
