/* Reads and writes for each region, server, salt or table, under a verdict. */
#pragma once

#include "cluster/load/topology.h"
#include "tui/state/view.h"

View *load_view_new(App *app);

/* Shows only these places of the monitor's load, until Esc. */
void load_view_narrow(View *view, guint first, guint count, guint selected);
/* Goes to one of a table's regions, or with -1 to the line on which a probe finds the table's heavy
 * or slow reads. `table` is of the monitor's load. */
void load_view_show_table(View *view, const TopologyTable *table, gint64 region);
