/* One cell, laid out as a KeyValue. */
#pragma once

#include "tui/state/item_values.h"

/* Takes lines from the bottom of `area`. `shown` is the value as the list shows it. */
void keyvalue_pane_draw(Bytes key, const ItemCell *item, const char *shown, Rect *area);
