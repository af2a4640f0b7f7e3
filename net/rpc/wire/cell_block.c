#include "net/rpc/wire/cell_block.h"

#include <string.h>

#include "base/error.h"

/* The sizes of a KeyValue's numbers, in the order in which they come. */
enum {
    LENGTH_SIZE = 4, /* of the whole, of the key, and of the value */
    ROW_LENGTH_SIZE = 2,
    FAMILY_LENGTH_SIZE = 1,
    TIMESTAMP_SIZE = 8,
    TYPE_SIZE = 1,
    HEAD_SIZE = 3 * LENGTH_SIZE,
    KEY_OVERHEAD = ROW_LENGTH_SIZE + FAMILY_LENGTH_SIZE + TIMESTAMP_SIZE + TYPE_SIZE,
};

enum {
    MAX_FAMILY_LENGTH = 127
};

static const guint8 TYPE_CODES[CELL_KIND_COUNT] = {
    [CELL_PUT] = 4,
    [CELL_DELETE] = 8,
    [CELL_DELETE_FAMILY_VERSION] = 10,
    [CELL_DELETE_COLUMN] = 12,
    [CELL_DELETE_FAMILY] = 14,
};

static guint64 read_number(const char **at, gsize size)
{
    guint64 number = 0;
    memcpy((char *)&number + sizeof number - size, *at, size);
    *at += size;
    return GUINT64_FROM_BE(number);
}

static Bytes read_bytes(const char **at, gsize length)
{
    *at += length;
    return (Bytes){*at - length, length};
}

gboolean cell_block_take(Bytes *block, BlockCell *cell)
{
    if (block->length < HEAD_SIZE + KEY_OVERHEAD)
        return FALSE;
    const char *at = block->data;
    guint64 total = LENGTH_SIZE + read_number(&at, LENGTH_SIZE);
    guint64 key_length = read_number(&at, LENGTH_SIZE);
    guint64 value_length = read_number(&at, LENGTH_SIZE);
    guint64 row_length = read_number(&at, ROW_LENGTH_SIZE);
    if (total > block->length || total != HEAD_SIZE + key_length + value_length ||
        row_length == 0 || row_length > KEY_MAX_LENGTH || KEY_OVERHEAD + row_length > key_length)
        return FALSE;
    cell->row = read_bytes(&at, row_length);
    guint64 family_length = read_number(&at, FAMILY_LENGTH_SIZE);
    if (family_length == 0 || KEY_OVERHEAD + row_length + family_length > key_length)
        return FALSE;
    cell->family = read_bytes(&at, family_length);
    cell->qualifier = read_bytes(&at, key_length - KEY_OVERHEAD - row_length - family_length);
    cell->timestamp = (gint64)read_number(&at, TIMESTAMP_SIZE);
    guint64 code = read_number(&at, TYPE_SIZE);
    for (cell->kind = 0; TYPE_CODES[cell->kind] != code;)
        if (++cell->kind == CELL_KIND_COUNT)
            return FALSE;
    cell->value = read_bytes(&at, value_length);
    *block = (Bytes){at, block->length - total};
    return TRUE;
}

static gboolean is_in_column(const BlockCell *cell, Bytes column)
{
    gsize colon = cell->family.length;
    return column.length == colon + 1 + cell->qualifier.length && column.data[colon] == ':' &&
           memcmp(column.data, cell->family.data, colon) == 0 &&
           memcmp(column.data + colon + 1, cell->qualifier.data, cell->qualifier.length) == 0;
}

/* Most rows have the same columns as the row before, and can share its copies of their names. */
static Bytes keep_column(const BlockCell *cell, Page *page)
{
    guint width = page->rows->len ? page_row(page, page->rows->len - 1)->cell_count : 0;
    if (width) {
        Bytes above = g_array_index(page->cells, Cell, page->cells->len - width).column;
        if (is_in_column(cell, above))
            return above;
    }
    /* The qualifier follows the family in the block, and the byte before them is copied too. */
    Bytes column = page_keep(
        page, (Bytes){cell->family.data - 1, cell->family.length + 1 + cell->qualifier.length});
    char *text = (char *)column.data;
    memcpy(text, cell->family.data, cell->family.length);
    text[cell->family.length] = ':';
    return column;
}

void cell_block_keep(const BlockCell *cell, Page *page)
{
    page_add_cell(page, (Cell){.column = keep_column(cell, page),
                               .value = page_keep(page, cell->value),
                               .timestamp = cell->timestamp,
                               .kind = cell->kind});
}

static void write_bytes(char **at, Bytes bytes)
{
    if (bytes.length)
        *at = mempcpy(*at, bytes.data, bytes.length);
}

static void write_number(char **at, guint64 number, gsize size)
{
    number = GUINT64_TO_BE(number);
    write_bytes(at, (Bytes){(char *)&number + sizeof number - size, size});
}

gboolean cell_block_append_row(GString *block, const Row *row, gboolean keeps_timestamps,
                               GError **error)
{
    for (const Cell *cell = row->cells; cell < row->cells + row->cell_count; cell++) {
        Bytes family = cell_family(cell);
        Bytes qualifier = bytes_skip(cell->column, family.length + 1);
        if (row->key.length > KEY_MAX_LENGTH || family.length > MAX_FAMILY_LENGTH)
            return user_fail(error, "HBase allows keys of up to %d bytes, and families of up to %d",
                             KEY_MAX_LENGTH, MAX_FAMILY_LENGTH);
        gsize key_length = KEY_OVERHEAD + row->key.length + family.length + qualifier.length;
        gsize total = HEAD_SIZE + key_length + cell->value.length;
        g_string_set_size(block, block->len + total);
        char *at = block->str + block->len - total;
        write_number(&at, total - LENGTH_SIZE, LENGTH_SIZE);
        write_number(&at, key_length, LENGTH_SIZE);
        write_number(&at, cell->value.length, LENGTH_SIZE);
        write_number(&at, row->key.length, ROW_LENGTH_SIZE);
        write_bytes(&at, row->key);
        write_number(&at, family.length, FAMILY_LENGTH_SIZE);
        write_bytes(&at, family);
        write_bytes(&at, qualifier);
        write_number(&at, keeps_timestamps ? (guint64)cell->timestamp : G_MAXINT64, TIMESTAMP_SIZE);
        write_number(&at, TYPE_CODES[CELL_PUT], TYPE_SIZE);
        write_bytes(&at, cell->value);
    }
    return TRUE;
}
