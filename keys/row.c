#include "keys/row.h"

Bytes cell_family(const Cell *cell)
{
    gsize length = 0;
    while (length < cell->column.length && cell->column.data[length] != ':')
        length++;
    return bytes_head(cell->column, length);
}

int column_compare(Bytes a, Bytes b)
{
    int order = bytes_compare(cell_family(&(Cell){.column = a}), cell_family(&(Cell){.column = b}));
    return order ? order : bytes_compare(a, b);
}

int cell_compare_at(gconstpointer a, gconstpointer b)
{
    const Cell *one = a;
    const Cell *other = b;
    int order = column_compare(one->column, other->column);
    return order ? order
                 : (one->timestamp < other->timestamp) - (one->timestamp > other->timestamp);
}

gboolean row_cell_is_older(const Row *row, guint index)
{
    return index > 0 && bytes_equal(row->cells[index - 1].column, row->cells[index].column);
}

const Cell *row_cell(const Row *row, Bytes column)
{
    for (guint i = 0; i < row->cell_count; i++)
        if (bytes_equal(row->cells[i].column, column))
            return &row->cells[i];
    return NULL;
}

const char *cell_kind_name(CellKind kind)
{
    static const char *const names[CELL_KIND_COUNT] = {
        [CELL_PUT] = "put",
        [CELL_DELETE] = "delete",
        [CELL_DELETE_COLUMN] = "delete-column",
        [CELL_DELETE_FAMILY_VERSION] = "delete-family-version",
        [CELL_DELETE_FAMILY] = "delete-family",
    };
    return names[kind];
}
