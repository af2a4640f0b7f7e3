/* Tells a table from a later one with the same name. HBase gives a table no id, but a region's id
 * is the time at which it was made, and truncating a table makes all its regions again. */
#pragma once

#include "cluster/rows/table.h"

/* All 0 if the source gives no ids. */
typedef struct {
    gint64 oldest, newest; /* of the regions' ids */
    gint64 regions;
} TableMark;

TableMark table_mark_of(const Regions *regions);
/* Whether one of these regions may be of the table that had this mark. */
gboolean table_mark_may_remain(TableMark earlier, const Regions *regions);
/* Whether these regions alone show that they are not of that table. */
gboolean table_mark_is_gone(TableMark earlier, const Regions *regions);
