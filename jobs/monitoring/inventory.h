/* A cluster's tables at one moment: their regions, their settings and their servers' counters. It
 * reads no rows, and waits only briefly for a region server. */
#pragma once

#include "jobs/core/context.h"

enum {
    REPORT_MARGIN = 2000 /* milliseconds by which a server's report may be late */
};

typedef struct {
    char *name;
    Regions *regions; /* NULL after a failure; it may have no region */
    TableInfo *info;  /* NULL after a failure */
    GError *failure;
} InventoryTable;

typedef struct {
    GArray *tables;           /* of InventoryTable, by name */
    Measurement *measurement; /* NULL if there are no counters */
    char *why_no_counters;
    GHashTable *reports; /* a region's encoded name -> its RegionReport */
    GHashTable *servers; /* host:port -> its ServerReport */
    gint64 now;          /* when the regions were read, by the cluster's clock if that is known */
    gint64 clock_offset; /* that clock minus ours */
} Inventory;

/* Of one table, or with NULL of all. The context needs its source. The caller owns the result. */
Inventory *inventory_read(const Context *context, const char *table, GError **error);
/* Of the context's table, with the regions that the context has and with no `info`. */
Inventory *inventory_of_open_table(const Context *context);
void inventory_free(Inventory *inventory);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inventory, inventory_free)

/* Takes the counters again, now for all tables. */
void inventory_measure_all(Inventory *inventory, const Context *context);
/* Reads the regions of these InventoryTables again. A failure leaves them as they were. */
void inventory_read_regions_again(Inventory *inventory, const Context *context, GPtrArray *tables);
/* Replaces the sizes that are in whole MiB with exact ones, where the servers give them. */
void inventory_read_exact_sizes(Inventory *inventory, const Context *context);
/* If there are no counters, and they were not turned off, says why. */
void inventory_note_no_sizes(const Inventory *inventory, const Context *context, Sink *sink);

InventoryTable *inventory_table(const Inventory *inventory, guint index);
/* Each is NULL if no server has told. */
const RegionReport *inventory_report(const Inventory *inventory, const Region *region);
const ServerReport *inventory_server(const Inventory *inventory, const Region *region);
/* Unknown if the size of one of its regions is. */
Size inventory_table_size(const Inventory *inventory, const InventoryTable *table);

/* Whether it takes no connections, or neither answers nor reports to the master. */
gboolean server_is_dead(const ServerReport *server);
