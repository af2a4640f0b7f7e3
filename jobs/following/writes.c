#include "jobs/following/writes.h"

#include <stdlib.h>

#include "base/error.h"

enum {
    FIRST_GET_ROWS = 16,
    MOST_GET_ROWS = 1000,
    GET_BYTES = 1 << 20,
    MOST_GET_BYTES = 8 << 20, /* unless it is one row */
};

typedef struct {
    Bytes key;
    Cell cell;
} NewCell;

struct Writes {
    WritesOptions options;
    GArray *cells; /* of NewCell */
    GStringChunk *arena;
    gsize size;
    gboolean is_sorted;
    guint next; /* the first cell of the next write */

    Page *stored;     /* the rows of some of the writes, as they are now; may be NULL */
    guint stored_end; /* it serves the cells before this one */
    guint get_rows;
    Page *earlier; /* the current write's row, as it was then; may be NULL */
    GArray *shown; /* of Cell: those of `row` */
    Row row;
};

Writes *writes_new(WritesOptions options)
{
    Writes *writes = g_new(Writes, 1);
    *writes =
        (Writes){options, g_array_new(FALSE, FALSE, sizeof(NewCell)), g_string_chunk_new(8192),
                 .get_rows = FIRST_GET_ROWS, .shown = g_array_new(FALSE, FALSE, sizeof(Cell))};
    return writes;
}

static void drop_all(Writes *writes)
{
    g_array_set_size(writes->cells, 0);
    g_string_chunk_clear(writes->arena);
    g_clear_pointer(&writes->stored, page_free);
    g_clear_pointer(&writes->earlier, page_free);
    writes->size = writes->next = writes->stored_end = 0;
    writes->is_sorted = FALSE;
}

void writes_free(Writes *writes)
{
    drop_all(writes);
    g_array_unref(writes->cells);
    g_array_unref(writes->shown);
    g_string_chunk_free(writes->arena);
    g_free(writes);
}

static const NewCell *cell_at(const Writes *writes, guint index)
{
    return &g_array_index(writes->cells, NewCell, index);
}

void writes_add(Writes *writes, Bytes key, const Cell *cell)
{
    Bytes last_key = writes->cells->len ? cell_at(writes, writes->cells->len - 1)->key : BYTES_NONE;
    NewCell added = {bytes_equal(key, last_key) ? last_key : bytes_copy(writes->arena, key), *cell};
    added.cell.column = bytes_copy(writes->arena, cell->column);
    added.cell.value = bytes_copy(writes->arena, cell->value);
    g_array_append_val(writes->cells, added);
    writes->size += sizeof added + key.length + cell->column.length + cell->value.length;
}

gsize writes_size(const Writes *writes)
{
    return writes->size;
}

static int compare_writes(gconstpointer first, gconstpointer second)
{
    const NewCell *a = first;
    const NewCell *b = second;
    if (a->cell.timestamp != b->cell.timestamp)
        return a->cell.timestamp < b->cell.timestamp ? -1 : 1;
    return bytes_compare(a->key, b->key);
}

/* The index of the first cell after the write that begins at `index`. */
static guint write_end(const Writes *writes, guint index)
{
    guint end = index + 1;
    while (end < writes->cells->len &&
           compare_writes(cell_at(writes, index), cell_at(writes, end)) == 0)
        end++;
    return end;
}

/* Gets the rows of the next writes in one call. */
static gboolean get_stored(Writes *writes, GError **error)
{
    const WritesOptions *options = &writes->options;
    g_autoptr(GArray) keys = g_array_new(FALSE, FALSE, sizeof(Bytes));
    guint end = writes->next;
    for (; end < writes->cells->len && keys->len < writes->get_rows; end = write_end(writes, end))
        g_array_append_vals(keys, &cell_at(writes, end)->key, 1);
    g_array_sort(keys, bytes_compare_at);
    g_autoptr(Page) wanted = page_new();
    for (const Bytes *key = (Bytes *)keys->data; key < (Bytes *)keys->data + keys->len; key++)
        if (key == (Bytes *)keys->data || !bytes_equal(key[-1], *key))
            page_add_row(wanted, *key);
    g_clear_pointer(&writes->stored, page_free);
    wanted->most_bytes = wanted->rows->len > 1 ? MOST_GET_BYTES : 0;
    g_autoptr(GError) failure = NULL;
    writes->stored =
        source_get(options->source, options->scan->table, wanted, options->cancellable, &failure);
    if (wanted->most_bytes && error_is(failure, ERROR_TOO_LARGE)) {
        writes->get_rows = 1;
        return get_stored(writes, error);
    }
    if (!call_succeeded(&failure, error))
        return FALSE;
    gsize row_size = writes->stored->size / wanted->rows->len + 1;
    writes->get_rows =
        (guint)CLAMP(GET_BYTES / row_size, 1, MIN(8 * writes->get_rows, MOST_GET_ROWS));
    writes->stored_end = end;
    return TRUE;
}

/* The row as it is now, which has no cells if it was deleted. NULL after a failure. */
static const Row *stored_row(Writes *writes, Bytes key, GError **error)
{
    static const Row deleted;
    if (writes->next >= writes->stored_end && !get_stored(writes, error))
        return NULL;
    guint index = 0;
    return g_array_binary_search(writes->stored->rows, &key, bytes_compare_at, &index)
               ? page_row(writes->stored, index)
               : &deleted;
}

/* What the command's scan gives of the row as it was at `timestamp`. NULL after a failure. */
static const Row *earlier_row(Writes *writes, Bytes key, gint64 timestamp, GError **error)
{
    static const Row missing;
    const WritesOptions *options = &writes->options;
    g_autoptr(GStringChunk) arena = g_string_chunk_new(64);
    CursorScan one = {.scan = *options->scan};
    one.scan.start = key;
    one.scan.stop = scan_next_key(&one.scan, key, arena);
    one.scan.written = &(Span){0, timestamp};
    one.scan.versions = one.scan.batch = 0;
    if (options->added)
        one.scan.columns = options->added;
    g_autoptr(GArray) scans = g_array_append_val(g_array_new(FALSE, FALSE, sizeof one), one);
    g_autoptr(Cursor) cursor = cursor_new(options->source, scans, NULL, options->cancellable);
    GError *failure = NULL;
    const Row *row = cursor_next(cursor, &failure);
    if (!row)
        return call_succeeded(&failure, error) ? &missing : NULL;
    g_clear_pointer(&writes->earlier, page_free);
    writes->earlier = page_new();
    page_copy_row(writes->earlier, row);
    page_seal(writes->earlier);
    return page_row(writes->earlier, 0);
}

static int compare_columns(gconstpointer a, gconstpointer b)
{
    return column_compare(((const Cell *)a)->column, ((const Cell *)b)->column);
}

/* The cell of this column among `count` that are in order, or NULL. */
static const Cell *find_column(const Cell *cells, guint count, const Cell *wanted)
{
    return count ? bsearch(wanted, cells, count, sizeof(Cell), compare_columns) : NULL;
}

/* A cell that has been replaced since is left out. The next round finds the newer one. */
static void take_values(GArray *shown, const Row *stored)
{
    guint kept = 0;
    for (guint i = 0; i < shown->len; i++) {
        const Cell *cell = &g_array_index(shown, Cell, i);
        const Cell *found = find_column(stored->cells, stored->cell_count, cell);
        if (found && found->timestamp == cell->timestamp)
            g_array_index(shown, Cell, kept++) = *found;
    }
    g_array_set_size(shown, kept);
}

/* Whether a column that the write left alone has been written since. */
static gboolean changed_since(const GArray *shown, const Row *stored, gint64 timestamp)
{
    for (const Cell *cell = stored->cells; cell < stored->cells + stored->cell_count; cell++)
        if (cell->timestamp > timestamp && !find_column((Cell *)shown->data, shown->len, cell))
            return TRUE;
    return FALSE;
}

static void add_other_cells(Writes *writes, const Row *row)
{
    GArray *shown = writes->shown;
    Scan columns = *writes->options.scan;
    columns.written = NULL;
    guint written = shown->len;
    for (guint i = 0; i < row->cell_count; i++)
        if (scan_selects_cell(&columns, &row->cells[i]) &&
            !find_column((Cell *)shown->data, written, &row->cells[i]))
            g_array_append_vals(shown, &row->cells[i], 1);
    g_array_sort(shown, cell_compare_at);
}

/* Brings `shown` from the cells that the round read to those that are to be shown. There are none
 * if the row did not pass the filter at that time. */
static gboolean complete(Writes *writes, Bytes key, gint64 timestamp, GError **error)
{
    const WritesOptions *options = &writes->options;
    const Scan *scan = options->scan;
    gboolean tests_row = scan->filter_needs.input != FILTER_READS_ONE_CELL;
    gboolean gets_cells = options->adds_cells && !options->added && !scan->typed_filter;
    const Row *row = NULL;
    if ((options->lacks_values || gets_cells) && !(row = stored_row(writes, key, error)))
        return FALSE;
    if (options->lacks_values)
        take_values(writes->shown, row);
    if (writes->shown->len == 0 || (!options->adds_cells && !tests_row))
        return TRUE;
    if ((!gets_cells || changed_since(writes->shown, row, timestamp)) &&
        !(row = earlier_row(writes, key, timestamp, error)))
        return FALSE;
    if (tests_row && !options->added && row->cell_count == 0)
        g_array_set_size(writes->shown, 0);
    else if (options->adds_cells)
        add_other_cells(writes, row);
    return TRUE;
}

const Row *writes_next(Writes *writes, GError **error)
{
    /* The sort is stable, so the cells of each write stay in their order. */
    if (!writes->is_sorted)
        g_array_sort(writes->cells, compare_writes);
    writes->is_sorted = TRUE;
    while (writes->next < writes->cells->len) {
        const NewCell *first = cell_at(writes, writes->next);
        guint end = write_end(writes, writes->next);
        GArray *shown = g_array_set_size(writes->shown, 0);
        for (guint i = writes->next; i < end; i++)
            g_array_append_vals(shown, &cell_at(writes, i)->cell, 1);
        if (!complete(writes, first->key, first->cell.timestamp, error))
            return NULL;
        writes->next = end;
        writes->row = (Row){first->key, (const Cell *)shown->data, .cell_count = shown->len};
        if (shown->len)
            return &writes->row;
    }
    drop_all(writes);
    return NULL;
}
