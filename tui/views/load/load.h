/* Reads and writes for each region, server, salt or table, under a verdict. */
#pragma once

#include "tui/state/view.h"

View *load_view_new(App *app);

/* Shows only these places of the monitor's load, until Esc. */
void load_view_narrow(View *view, guint first, guint count, guint selected);
