/* The bytes and times of one table's reads on one of the demo's servers, kept as HBase keeps them.
 */
#pragma once

#include "cluster/load/read_counters.h"

enum {
    READ_LOG_MOST_MS = 255 /* a percentile is never higher */
};

/* All zero at first. */
typedef struct {
    gint64 bytes;
    struct {
        gint64 count;
        gint64 new_count, new_sum, new_highest; /* since the last report */
        guint32 by_value[READ_LOG_MOST_MS + 1]; /* the same; of use only for times */
    } of[HISTOGRAM_COUNT];
} ReadLog;

/* For a call that has just ended. `began` is from g_get_monotonic_time. */
void read_log_add_get(ReadLog *log, gsize bytes, gint64 began);
void read_log_add_scan(ReadLog *log, gsize bytes, gint64 began);

/* Adds the table to the server's counters, and begins a new period. */
void read_log_report(ReadLog *log, const char *table, ServerCounters *server);
