/* The cursor, over the demo's table. */
#include "cluster/rows/cursor.h"
#include "jobs/core/backends.h"

static Source *open_demo(void)
{
    return backend_open("demo", &(SourceOptions){0}, NULL, NULL);
}

static GPtrArray *read_keys(Source *source, const CursorScan *scans, guint count)
{
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(CursorScan));
    g_autoptr(Cursor) cursor =
        cursor_new(source, g_array_append_vals(all, scans, count), NULL, NULL);
    g_autoptr(GError) error = NULL;
    GPtrArray *keys = g_ptr_array_new_with_free_func(g_free);
    for (const Row *row; (row = cursor_next(cursor, &error));)
        g_ptr_array_add(keys, g_strndup(row->key.data, row->key.length));
    g_assert_no_error(error);
    return keys;
}

static void test_pages_join_up(void)
{
    g_autoptr(Source) source = open_demo();
    Scan scan = {.table = "calls"};
    g_autoptr(Page) whole = source_fetch(source, &scan, 1000000, NULL, NULL);
    g_autoptr(GPtrArray) up = read_keys(source, &(CursorScan){.scan = scan}, 1);
    scan.reversed = TRUE;
    g_autoptr(GPtrArray) down = read_keys(source, &(CursorScan){.scan = scan}, 1);
    g_assert_cmpuint(whole->rows->len, >, 5000);
    g_assert_cmpuint(up->len, ==, whole->rows->len);
    g_assert_cmpuint(down->len, ==, up->len);
    for (guint i = 0; i < up->len; i++) {
        g_assert_true(bytes_equal(bytes_of(up->pdata[i]), page_row(whole, i)->key));
        g_assert_cmpstr(up->pdata[i], ==, down->pdata[up->len - 1 - i]);
    }
}

static void test_merges_past_the_salt(void)
{
    g_autoptr(Source) source = open_demo();
    g_autoptr(GStringChunk) arena = g_string_chunk_new(1024);
    CursorScan scans[300];
    for (guint salt = 0; salt < G_N_ELEMENTS(scans); salt++) {
        g_autofree char *prefix = g_strdup_printf("%03u_", salt);
        Bytes start = bytes_copy(arena, bytes_of(prefix));
        scans[salt] =
            (CursorScan){{.table = "calls", .start = start, .stop = bytes_successor(arena, start)},
                         .order_offset = start.length};
    }
    g_autoptr(GPtrArray) merged = read_keys(source, scans, G_N_ELEMENTS(scans));
    g_autoptr(GPtrArray) plain = read_keys(source, &(CursorScan){.scan = {.table = "calls"}}, 1);
    g_assert_cmpuint(merged->len, ==, plain->len);
    for (guint i = 1; i < merged->len; i++)
        g_assert_cmpstr((char *)merged->pdata[i - 1] + 4, <=, (char *)merged->pdata[i] + 4);
}

static void test_limit(void)
{
    g_autoptr(Source) source = open_demo();
    g_autoptr(GPtrArray) keys =
        read_keys(source, &(CursorScan){{.table = "calls"}, .limit = 300}, 1);
    g_assert_cmpuint(keys->len, ==, 300);
}

static void test_cancelled_is_not_the_end(void)
{
    g_autoptr(Source) source = open_demo();
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_autoptr(GArray) scans = g_array_new(FALSE, FALSE, sizeof(CursorScan));
    g_array_append_vals(scans, &(CursorScan){.scan = {.table = "calls"}}, 1);
    g_autoptr(Cursor) cursor = cursor_new(source, scans, NULL, cancellable);
    g_autoptr(GError) error = NULL;
    g_assert_nonnull(cursor_next(cursor, &error));
    g_cancellable_cancel(cancellable);
    g_assert_null(cursor_next(cursor, &error));
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/cursor/pages-join-up", test_pages_join_up);
    g_test_add_func("/cursor/merges-past-the-salt", test_merges_past_the_salt);
    g_test_add_func("/cursor/limit", test_limit);
    g_test_add_func("/cursor/cancelled-is-not-the-end", test_cancelled_is_not_the_end);
    return g_test_run();
}
