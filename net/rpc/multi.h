/* Gets and puts of many rows, with one call for each server. */
#pragma once

#include "cluster/rows/page.h"
#include "net/rpc/operation.h"

/* As source_get, source_versions and source_put. A put is sent again only if the server has said
 * that it did not apply it. */
Page *multi_get(Operation *operation, const char *table, const Page *keys, GError **error);
Page *multi_get_versions(Operation *operation, const char *table, const Row *row, GError **error);
gboolean multi_put(Operation *operation, const char *table, const Page *rows, GError **error);
