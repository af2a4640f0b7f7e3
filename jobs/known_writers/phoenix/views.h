/* The views of a table, and those of its tenants. Their rows are in the table, and may have more
 * columns, also at the end of the key. */
#pragma once

#include "jobs/known_writers/phoenix/catalog.h"

enum {
    VIEWS_MOST = 64 /* that are read */
};

/* Adds the views' columns to the table, whose entry is `entry` in `rows`. */
gboolean views_add_columns(const Catalog *catalog, Bytes entry, const Page *rows,
                           PhoenixTable *table, GError **error);
