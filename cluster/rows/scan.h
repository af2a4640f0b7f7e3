/* Which rows and cells to read, and the order of a table's keys. */
#pragma once

#include "base/calendar.h"
#include "cluster/rows/filter_needs.h"
#include "cluster/rows/table.h"
#include "keys/row.h"

#define META_TABLE "hbase:meta"

#define SCAN_ATTRIBUTE_TRUE ((Bytes){"\xFF", 1})

typedef struct {
    const char *name;
    Bytes value;
} ScanAttribute;

typedef struct Scan {
    const char *table;
    Bytes start; /* included; empty at the table's start */
    Bytes stop;  /* excluded; empty at its end. Both keep their meaning when `reversed`. */
    gboolean reversed;
    gboolean keys_only;    /* each row comes with at least one cell; the rest may be left out */
    gboolean lengths_only; /* each value is replaced by its length, as 4 big-endian bytes */
    Bytes column_prefix;   /* of the qualifier */
    /* One that this program has made, as filter_parse_raw reads it. It needs nothing of the scan.
     */
    Bytes filter;
    Filter *typed_filter;     /* the user's, which a row must pass too; may be NULL */
    FilterNeeds filter_needs; /* of `typed_filter`, or all zero; borrowed */
    /* Of Bytes: family:qualifier, or a whole family, but not both for one family. NULL for all. */
    const GArray *columns;
    const Span *written; /* only cells with these timestamps, which are not negative; may be NULL */
    guint versions;      /* of each column, newest first; 0 means 1, or all if `raw` */
    gboolean raw;        /* also delete markers, and the cells that they hide */
    /* A gateway can do this, though not `raw`: also the cells that have expired or were deleted.
     * Delete markers come as empty puts. */
    gboolean with_hidden;
    gboolean mob_references; /* a value in a MOB file is not read, and its reference comes */
    /* For coprocessors, so only with SOURCE_RUNS_FILTERS. The last has no name. May be NULL. */
    const ScanAttribute *attributes;
    /* If not 0, a source may cut rows into parts of this many cells, each with the key. Not with
     * `reversed` or `typed_filter`. */
    guint batch;
    /* With `batch` and `versions`: says how many versions each family keeps. May be NULL. */
    const TableInfo *info;
    gsize most_bytes;     /* if not 0, a larger reply is ERROR_TOO_LARGE */
    double first_timeout; /* if not 0, replaces the source's until HBase first answers */
    Bytes key_prefix;     /* set by scan_keep_to_prefix, where bounds cannot express the prefix */
} Scan;

enum {
    SCAN_PART_CELLS = 1000 /* the usual batch */
};

/* Byte order, except in hbase:meta, which sorts by table, then start key, then region id. */
int scan_compare_keys(const Scan *scan, Bytes a, Bytes b);
gboolean scan_is_before_stop(const Scan *scan, Bytes key);
/* Whether the key is within the bounds. */
gboolean scan_holds(const Scan *scan, Bytes key);
/* The first key after this one. It lives in `arena`. */
Bytes scan_next_key(const Scan *scan, Bytes key, GStringChunk *arena);
/* The bound in a form that HBase compares correctly. It may live in `arena`. */
Bytes scan_complete_bound(const Scan *scan, Bytes bound, GStringChunk *arena);

/* Narrows the scan to the keys that begin with `prefix`, which it borrows. `table` must be set. */
void scan_keep_to_prefix(Scan *scan, Bytes prefix, GStringChunk *arena);

/* Whether `columns`, which is as in a Scan, has the cell's column or its family. */
gboolean scan_columns_hold(const GArray *columns, const Cell *cell);
/* By `columns`, `column_prefix` and `written`. */
gboolean scan_selects_cell(const Scan *scan, const Cell *cell);
/* Whether a server may have to read many rows to find one that the scan returns. */
gboolean scan_skips_rows(const Scan *scan);
