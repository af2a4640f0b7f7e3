/* Tells a table from a later one with the same name. HBase gives a table no id, but a region's id
 * is the time at which it was made, and truncating a table makes all its regions again. */
#pragma once

#include "jobs/core/context.h"

/* All 0 if the source gives no ids. */
typedef struct {
    gint64 oldest, newest; /* of the regions' ids */
    gint64 regions;
} TableMark;

TableMark table_mark_of(const Regions *regions);

/* Whether these regions alone show that they are not of the table that had this mark. */
gboolean table_mark_is_gone(TableMark earlier, const Regions *regions);

/* Sets `is_same` to whether the context's table is the one that had this mark, and a row with this
 * key. The context must have its regions. */
gboolean table_mark_compare(TableMark earlier, Bytes key, const Context *context, gboolean *is_same,
                            GError **error);
