/* Load that is not rows: the bytes that a table's reads take, and their times. docs/findings.md
 * gives the rules. Rates are per second. */
#pragma once

#include <math.h>

#include "cluster/load/read_counters.h"

enum {
    LARGE_GET = 1000000, /* bytes */
    HEAVY_RATE = 5000000,
    SLOW_CALL_MS = 50,
};

typedef struct {
    double bytes;   /* NAN if it is unknown, as is the next */
    double read_ms; /* the 99th percentile, of gets or of scans, whichever is higher */
    /* These are 0 unless the mean get is a LARGE_GET: */
    double large_gets, large_bytes;
    /* The mean time of gets, or of scans that return little, if it is SLOW_CALL_MS or more; or 0 */
    double slow_ms;
} Reads;
#define READS_UNKNOWN ((Reads){.bytes = NAN, .read_ms = NAN})

typedef enum {
    READS_FINE,
    READS_SLOW,
    READS_HEAVY,
} ReadTrouble;

enum {
    READS_FIGURES = 5
};
/* From figures in the order of the struct, as a file has them. Each is NAN or a possible rate. */
Reads reads_of_figures(const double *figures);

ReadTrouble reads_trouble(const Reads *reads);
/* Whether the first has the worse trouble, or else is further on the way to one. */
gboolean reads_are_worse(const Reads *a, const Reads *b);
/* Rates are added. Of two times, the higher is kept. */
void reads_add(Reads *total, const Reads *more);

/* The figures of the `elapsed` milliseconds between two readings. */
Reads reads_between(const TableCounters *before, const TableCounters *now, gint64 elapsed);
/* Whether one reading alone shows large or slow calls. They may have been long ago. */
gboolean reads_may_have_trouble(const TableCounters *now);
