/* Reads hbase:meta, which lists the tables and their regions, through any kind of connection. */
#pragma once

#include "cluster/rows/page.h"
#include "cluster/rows/scan.h"

typedef struct {
    Bytes start, end, full_name;
    Bytes server;       /* HOST:PORT; empty while the region is not open */
    gboolean is_closed; /* as in Region */
    gint64 changed;     /* as in Region */
} MetaRegion;

/* The first member of each kind of reader. */
typedef struct MetaReader MetaReader;
struct MetaReader {
    /* The first rows of a scan, and whether there may be `more`. The caller owns the page. */
    Page *(*read)(MetaReader *reader, const Scan *scan, guint rows, GError **error);
    void (*add_region)(MetaReader *reader, const MetaRegion *region); /* which it borrows */
};

/* The rows of all of a table's regions. The bounds live in `arena`. */
Scan meta_table_scan(const char *table, GStringChunk *arena);
/* Gives the reader the regions in these rows that are in use. */
gboolean meta_table_take_rows(MetaReader *reader, const Page *rows, GError **error);
/* Gives it each region of the table, in key order; none if the table is missing. */
gboolean meta_table_read_regions(MetaReader *reader, const char *table, GError **error);
/* Adds the escaped name of each user table. */
gboolean meta_table_read_names(MetaReader *reader, GPtrArray *names, GError **error);
