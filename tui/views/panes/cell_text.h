/* A cell's key and value as text for the screen: cut short for a list, or whole in a pager. */
#pragma once

#include "tui/state/item_values.h"
#include "tui/state/view.h"

/* Such as "phone 13112341234, time 2019-02-13 12:12:12"; NULL if no scheme of the list can read
 * the key. The caller frees it. */
char *key_fields_text(const Scheme *schemes, Bytes key);

/* Appends the name of the cell's type, with a ? after a guess. */
void item_cell_append_type(const ItemCell *item, GTimeZone *zone, GString *out);
/* Appends its typed value. A text of more than `most` bytes is cut. */
void item_cell_append_value(const ItemCell *item, GTimeZone *zone, gsize most, GString *out);

/* The next type after its own that can read it. There is always one, since text and hex read any
 * cell. */
CellType item_cell_next_type(const ItemCell *item, GTimeZone *zone);

/* Opens its value as indented JSON, wrapped text or a hex dump. */
void cell_pager_open(App *app, const ItemCell *item, GTimeZone *zone);
