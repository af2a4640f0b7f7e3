#include "cluster/rows/common_columns.h"

enum {
    FIRST_STEP_ROWS = 64,
    MAX_STEP_ROWS = 4096,
    FREE_ROWS = 1000, /* that may be read before the first one is found */
    READ_PER_FOUND = 10,
};

/* Cuts the rows of `keys` from the front of `rest`, and returns a scan of them. */
static Scan take_front(Scan *rest, const Page *keys, GStringChunk *arena)
{
    Scan front = *rest;
    Bytes last = page_row(keys, keys->rows->len - 1)->key;
    if (rest->reversed)
        front.start = rest->stop = bytes_copy(arena, last);
    else
        front.stop = rest->start = scan_next_key(rest, last, arena);
    return front;
}

gboolean common_columns_check(Source *source, const Scan *scan, guint64 rows,
                              GCancellable *cancellable, GError **error)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    Scan rest = {scan->table, scan->start, scan->stop, scan->reversed, .keys_only = TRUE};
    guint64 found = 0;
    for (guint64 read = 0; found < rows && read <= FREE_ROWS + found * READ_PER_FOUND;) {
        guint step = (guint)CLAMP(read, FIRST_STEP_ROWS, MAX_STEP_ROWS);
        g_autoptr(Page) keys = source_fetch(source, &rest, step, cancellable, error);
        if (!keys)
            return FALSE;
        if (keys->rows->len == 0)
            return found > 0 || read == 0;
        Scan front = take_front(&rest, keys, arena);
        front.columns = scan->columns;
        g_autoptr(Page) matching = source_fetch(source, &front, step, cancellable, error);
        if (!matching)
            return FALSE;
        read += keys->rows->len;
        found += matching->rows->len;
    }
    return found >= rows;
}
