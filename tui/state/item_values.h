/* What a job gave for a line of a list. Views act on these values, and never on the line's text. */
#pragma once

#include "jobs/core/sink.h"
#include "tui/widgets/list/items.h"

/* Copies a row's numbers, keys and texts, for ListItem.values. */
gpointer item_values_copy(const JobColumn *columns, const Datum *data);
/* The value in the column of this name. It is DATUM_NULL if there is none. A NUL follows its
 * bytes. */
Datum item_value(const ListItem *item, const char *column);

/* The ListItem.values of a line that is one cell of a row. */
typedef struct {
    Cell cell;
    gsize length; /* of the whole value, of which `cell` may have only the start */
    CellType type;
    gboolean is_guess;
} ItemCell;

/* Copies the cell, with at most `most` bytes of its value. `choice` is NULL if it has no type. */
ItemCell *item_cell_copy(const Cell *cell, gsize most, const TypeChoice *choice);
