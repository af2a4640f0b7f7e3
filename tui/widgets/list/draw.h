/* Draws a list, and fits its columns to the screen. */
#pragma once

#include "tui/widgets/list/items.h"

/* The titles, then the lines. The titles end in +3 if three columns did not fit. */
void list_draw(List *list, Rect area, gboolean focused);
/* Sets the drawn_width of each column, as list_draw does. */
void list_fit_columns(List *list, int room);
/* The width that would show everything. */
int list_natural_width(const List *list);
/* How many columns did not fit, apart from the minor ones. */
guint list_count_dropped(const List *list);
/* The cells of the selected line that were dropped or cut. The caller frees the text. */
char *list_hidden_cells(const List *list);
