#include "offline/demo/stored_row.h"

#include <string.h>

gsize stored_row_size(const Row *row)
{
    gsize size = sizeof(Row) + row->key.length;
    for (guint i = 0; i < row->cell_count; i++)
        size += sizeof(Cell) + row->cells[i].column.length + row->cells[i].value.length;
    return size;
}

static Bytes pack(char **room, Bytes bytes)
{
    Bytes packed = {*room, bytes.length};
    if (bytes.length)
        *room = mempcpy(*room, bytes.data, bytes.length);
    return packed;
}

static Row *copy_whole(const Row *row)
{
    Row *copy = g_malloc(stored_row_size(row));
    Cell *cells = (Cell *)(copy + 1);
    char *room = (char *)(cells + row->cell_count);
    *copy = (Row){.key = pack(&room, row->key), .cells = cells, .cell_count = row->cell_count};
    for (guint i = 0; i < row->cell_count; i++) {
        cells[i] = row->cells[i];
        cells[i].column = pack(&room, row->cells[i].column);
        cells[i].value = pack(&room, row->cells[i].value);
    }
    return copy;
}

Row *stored_row_new(const Row *old, const Row *added, gint64 timestamp, guint versions)
{
    guint old_count = old ? old->cell_count : 0;
    g_autoptr(GArray) all =
        g_array_sized_new(FALSE, FALSE, sizeof(Cell), old_count + added->cell_count);
    g_array_append_vals(all, added->cells, added->cell_count);
    for (guint i = 0; timestamp != MEMORY_OWN_TIMESTAMPS && i < all->len; i++)
        g_array_index(all, Cell, i).timestamp = timestamp;
    if (old)
        g_array_append_vals(all, old->cells, old_count);
    /* The sort is stable, so a new cell replaces an old one that has its timestamp. */
    g_array_sort(all, cell_compare_at);
    Cell *cells = (Cell *)all->data;
    guint count = 0;
    for (guint i = 0; i < all->len; i++) {
        gboolean is_too_old =
            count >= versions && bytes_equal(cells[count - versions].column, cells[i].column);
        gboolean is_replaced = count > 0 && cell_compare_at(&cells[count - 1], &cells[i]) == 0;
        if (cells[i].kind != CELL_PUT || !(is_too_old || is_replaced))
            cells[count++] = cells[i];
    }
    return copy_whole(&(Row){.key = added->key, .cells = cells, .cell_count = count});
}

static void add_cell(Page *page, const Scan *scan, const Cell *cell)
{
    guint32 length = GUINT32_TO_BE((guint32)cell->value.length);
    Bytes value = scan->lengths_only ? (Bytes){(char *)&length, sizeof length} : cell->value;
    page_add_cell(page, (Cell){page_keep(page, cell->column),
                               page_keep(page, scan->keys_only ? BYTES_NONE : value),
                               cell->timestamp, cell->kind});
}

gboolean stored_row_read(const Row *row, const Scan *scan, Page *page)
{
    guint most = scan->raw && scan->versions == 0 ? G_MAXUINT : MAX(scan->versions, 1);
    guint copied = 0; /* of the current column's versions */
    gboolean any = FALSE;
    const Cell *marker = NULL; /* the newest of the last family that had one */
    for (guint i = 0; i < row->cell_count && !(any && scan->keys_only); i++) {
        const Cell *cell = &row->cells[i];
        if (i > 0 && !bytes_equal(cell[-1].column, cell->column))
            copied = 0;
        gboolean is_hidden = marker && cell->timestamp <= marker->timestamp &&
                             bytes_equal(cell_family(marker), cell_family(cell));
        if (cell->kind != CELL_PUT && !is_hidden) {
            marker = cell;
            is_hidden = TRUE;
        }
        if ((is_hidden && !scan->raw && !scan->with_hidden) || copied == most ||
            !scan_selects_cell(scan, cell))
            continue;
        any = TRUE;
        copied += cell->kind == CELL_PUT;
        add_cell(page, scan, cell);
    }
    if (any)
        page_add_row(page, page_keep(page, row->key));
    return any;
}
