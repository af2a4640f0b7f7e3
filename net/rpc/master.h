/* The calls that go to the active master. */
#pragma once

#include "cluster/rows/table.h"
#include "net/rpc/operation.h"

/* These four soon give up on a master that is down, since reads do not need it. */

/* The escaped names of the user tables. The caller owns the array. */
GPtrArray *master_list_tables(const Operation *operation, GError **error);
/* Adds the table's families, or none if this user may not see them. */
gboolean master_read_families(const Operation *operation, const char *table, TableInfo *info,
                              GError **error);
/* The state of the servers, or only their names. It lives in `reply`. */
const Pb__ClusterStatus *master_read_status(const Operation *operation, gboolean only_names,
                                            Reply *reply, GError **error);
/* The interned addresses of the live region servers. The caller owns the array. */
GPtrArray *master_list_servers(const Operation *operation, GError **error);

/* Waits until the table is there. `splits` is an array of Bytes. */
gboolean master_create_table(Operation *operation, const char *table, const TableInfo *info,
                             const GArray *splits, GError **error);
