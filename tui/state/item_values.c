#include "tui/state/item_values.h"

#include <string.h>

enum {
    MAX_KEPT_TEXT = 64 << 10 /* enough for a scheme */
};

/* An item's values are one block: a list of these that ends with a NULL name, then their bytes. */
typedef struct {
    const char *column;
    DatumType type;
    gint64 number;
    Bytes bytes;
} ItemValue;

static Bytes copy_to(char *place, Bytes bytes)
{
    if (bytes.length)
        memcpy(place, bytes.data, bytes.length);
    return (Bytes){place, bytes.length};
}

static gboolean is_kept(const Datum *datum)
{
    return datum->type == DATUM_NUMBER || datum->type == DATUM_KEY ||
           (datum->type == DATUM_TEXT && datum->bytes.length <= MAX_KEPT_TEXT);
}

gpointer item_values_copy(const JobColumn *columns, const Datum *data)
{
    gsize count = 0;
    gsize length = 0;
    for (gsize i = 0; columns[i].name; i++) {
        count += is_kept(&data[i]) ? 1 : 0;
        length += is_kept(&data[i]) ? data[i].bytes.length + 1 : 0;
    }
    ItemValue *values = g_malloc0((count + 1) * sizeof *values + length);
    ItemValue *value = values;
    char *next = (char *)(values + count + 1);
    for (gsize i = 0; columns[i].name; i++) {
        if (!is_kept(&data[i]))
            continue;
        Bytes bytes = copy_to(next, data[i].bytes);
        *value++ =
            (ItemValue){g_intern_string(columns[i].name), data[i].type, data[i].number, bytes};
        next += bytes.length + 1;
    }
    return values;
}

Datum item_value(const ListItem *item, const char *column)
{
    for (const ItemValue *value = item->values; value && value->column; value++)
        if (g_str_equal(value->column, column))
            return (Datum){.type = value->type, .number = value->number, .bytes = value->bytes};
    return DATUM_NONE;
}

ItemCell *item_cell_copy(const Cell *cell, gsize most, const TypeChoice *choice)
{
    Bytes value = bytes_head(cell->value, most);
    ItemCell *item = g_malloc0(sizeof *item + cell->column.length + value.length + 2);
    char *store = (char *)(item + 1);
    item->cell =
        (Cell){copy_to(store, cell->column), copy_to(store + cell->column.length + 1, value),
               cell->timestamp, cell->kind};
    item->length = cell->value.length;
    item->type = choice ? choice->type : (CellType){TEXT_TYPE, NULL};
    item->is_guess = choice && choice->is_guess;
    return item;
}
