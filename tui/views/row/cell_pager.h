/* Opens one cell in the pager. */
#pragma once

#include "tui/state/item_values.h"
#include "tui/state/view.h"

/* Shows the value as indented JSON or as text where it is one, and its bytes as a hex dump. */
void cell_pager_open(App *app, const ItemCell *item, GTimeZone *zone);
