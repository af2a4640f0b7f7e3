/* What region servers count about each table's reads: bytes and times. They give these for a table,
 * and not for a region. Times are in milliseconds. */
#pragma once

#include <gio/gio.h>

typedef struct {
    gint64 count; /* since the server began to count; -1 if it has no such histogram */
    /* Only of the values since its figures were last read, by anyone: */
    double mean, highest, percentile_99;
} Histogram;

typedef enum {
    HISTOGRAM_GET_TIME,
    HISTOGRAM_SCAN_TIME, /* of each call of a scan */
    HISTOGRAM_SCAN_SIZE, /* of each reply */
    /* The whole blocks of store files that a call read. A call that read none is not counted. */
    HISTOGRAM_GET_BLOCKS,
    HISTOGRAM_SCAN_BLOCKS,
    HISTOGRAM_COUNT
} HistogramKind;

typedef struct {
    Histogram of[HISTOGRAM_COUNT];
    gint64 block_bytes; /* read by all calls so far; -1 if unknown */
    gint64 clock;       /* when the server took these figures, on a clock of its own; or -1 */
} TableCounters;

typedef struct {
    const char *instance, *web; /* what the meter is to ask; `web` may be NULL */

    gint64 fetched;       /* on the monotonic clock */
    GHashTable *tables;   /* a name -> TableCounters; empty if the server gave none */
    gint64 sent;          /* bytes of all its replies so far; -1 if unknown */
    double largest_reply; /* lately */
} ServerCounters;

/* The first member of each kind of meter. One thread uses it. */
typedef struct ReadMeter ReadMeter;
struct ReadMeter {
    /* Fills in each server that answers. `*failure` is the first reason why one did not. */
    void (*read)(ReadMeter *meter, ServerCounters *servers, guint count, GCancellable *cancellable,
                 GError **failure);
    void (*clear)(ReadMeter *meter); /* optional */
    gint64 period;                   /* to wait after a reading; `read` may change it */
};
