/* Lines in columns, with a cursor, a filter and a sort order. */
#pragma once

#include "tui/widgets/actions.h"
#include "tui/widgets/list/draw.h"
#include "tui/widgets/list/filter.h"

List *list_new(void);
void list_free(List *list);

/* The result is valid until the next column is added. */
ListColumn *list_add_column(List *list, const char *title, int minor, gboolean to_right);

/* The item takes `cells`. After changing `items`, call list_refresh before anything else. */
ListItem *list_item_new(guint64 index, GStrv cells);
void list_item_free(gpointer item);
/* Adds an item with a copy of `cells`, which end with NULL. Its index is its position. */
ListItem *list_append(List *list, const char *const *cells);
void list_refresh(List *list);
/* Replaces the items of a list that has a model by those from 0 to `count` - 1. */
void list_reset_items(List *list, guint count);
/* Makes the cells of a list that has a model again, and measures its columns again. */
void list_remake_cells(List *list);

/* Moves the cursor to the item with this index, if it is shown, and brings it to the middle. */
void list_select(List *list, guint64 index);
/* The cursor will go to the item of this name once there is one. NULL forgets the last. */
void list_set_anchor(List *list, const char *name);
void list_set_filter(List *list, const char *filter);
/* Whether the filter or the order differs from the owner's. */
gboolean list_is_rearranged(const List *list);

/* Moves or sorts. FALSE for any other action. */
gboolean list_act(List *list, Action action);
/* Selects the line at a place on the screen, if the list is there. */
void list_click(List *list, int y, int x);
