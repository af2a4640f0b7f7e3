/* HBase's two Thrift services, as the same few calls on one connection. The field numbers
 * are those of Hbase.thrift and hbase.thrift in the hbase-thrift jar. */
#pragma once

#include "cluster/rows/source.h"
#include "net/thrift/wire/call.h"

typedef struct {
    const char *name;
    /* Adds escaped names. */
    gboolean (*tables)(Wire *wire, GPtrArray *names, GError **error);
    /* A missing table is ERROR_NO_TABLE. */
    gboolean (*describe)(Wire *wire, const char *table, TableInfo *info, GError **error);
    gboolean (*locations)(Wire *wire, const char *table, Regions *regions, GError **error);
    /* The bounds and `filter` go to HBase as they are: a reversed scan runs down from `start`. */
    gboolean (*scan)(Wire *wire, const Scan *scan, guint rows, Page *page, GError **error);
    gboolean (*get)(Wire *wire, const char *table, const Page *keys, Page *page, GError **error);
    /* Adds cells, and no row. */
    gboolean (*versions)(Wire *wire, const char *table, const Row *row, Page *page, GError **error);
    /* Thrift1 keeps no timestamps. */
    gboolean (*put)(Wire *wire, const char *table, const Page *rows, GError **error);
    /* Thrift1 takes no split keys, and only the families' names. */
    gboolean (*create)(Wire *wire, const char *table, const TableInfo *info, const GArray *splits,
                       GError **error);
} Service;

/* Begins a call whose first argument is a table's name as text. */
void service_begin(Wire *wire, const char *method, const char *table);
/* Ends the call that reads a table's families. A user who may not see them gets none. */
gboolean service_end_families(Wire *wire, GError **error);

/* Writes the attributes that the scan needs, if any, as the field `id`. */
void service_put_attributes(Wire *wire, gint16 id, const Scan *scan);

/* The filter that each get of these keys is sent; it may be empty. The caller owns it. */
GString *service_get_filter(const Page *keys);

/* Ends a row that was read from a reply, which must have given its key. */
void service_add_row(Wire *wire, Page *page, Bytes key, guint most_rows);

/* Adds a region whose server came as a host and a port. */
void service_add_region(Regions *regions, Bytes start, Bytes end, Bytes host, gint32 port,
                        Bytes full_name);

/* Adds the table's regions from hbase:meta; none if that does not list it. Unlike `locations`, this
 * gives encoded names on both services, and still answers while a region is splitting. */
gboolean service_read_meta_regions(const Service *service, Wire *wire, const char *table,
                                   Regions *regions, GError **error);
/* Adds the escaped name of each user table. */
gboolean service_read_meta_tables(const Service *service, Wire *wire, GPtrArray *names,
                                  GError **error);
