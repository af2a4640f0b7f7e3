/* How many rows this program has itself read from each region, so that it can leave them out of
 * the load that it reports. Any thread may use it. */
#pragma once

#include "cluster/rows/page.h"
#include "cluster/rows/scan.h"
#include "cluster/rows/table.h"

typedef struct OwnReads OwnReads;

OwnReads *own_reads_new(void);
void own_reads_free(OwnReads *own_reads);

/* Reads from a table are counted once its regions are known. */
void own_reads_set_regions(OwnReads *own_reads, const char *table, Regions *regions);

/* For a get. */
void own_reads_add_page(OwnReads *own_reads, const char *table, const Page *page);
/* As that, with the one read that HBase counts in each region where the scan found nothing. */
void own_reads_add_scan(OwnReads *own_reads, const Scan *scan, const Page *page);
/* For a call that was cancelled or timed out, but that the server may have run. */
void own_reads_add_rows(OwnReads *own_reads, const char *table, Bytes key, guint rows);

guint64 own_reads_in(OwnReads *own_reads, const char *region_name);

typedef enum {
    OWN_GETS,
    OWN_SCANS,
    OWN_CALL_COUNT
} OwnCall;
/* Whether such a call to the table ended after `time`, in milliseconds on the monotonic clock. */
gboolean own_reads_since(OwnReads *own_reads, const char *table, OwnCall call, gint64 time);

/* Call these around a scan in which the server may drop rows. */
void own_reads_begin_filter(OwnReads *own_reads, const char *table);
void own_reads_end_filter(OwnReads *own_reads, const char *table);
/* Whether one ran on the table after `time`, in milliseconds on the monotonic clock. */
gboolean own_reads_filtered_since(OwnReads *own_reads, const char *table, gint64 time);
