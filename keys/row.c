#include "keys/row.h"

Bytes cell_family(const Cell *cell)
{
    gsize length = 0;
    while (length < cell->column.length && cell->column.data[length] != ':')
        length++;
    return bytes_head(cell->column, length);
}

const Cell *row_cell(const Row *row, Bytes column)
{
    for (guint i = 0; i < row->cell_count; i++)
        if (bytes_equal(row->cells[i].column, column))
            return &row->cells[i];
    return NULL;
}
