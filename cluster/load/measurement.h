/* The counters that region servers report, as one fetch found them. Times are in milliseconds. */
#pragma once

#include <math.h>

#include "base/bytes.h"
#include "cluster/load/sizes.h"

typedef enum {
    MEASURE_READS, /* rows that were returned */
    MEASURE_WRITES,
    MEASURE_FILTERED, /* rows that a server read and did not return; HBase 1 does not count them */
    MEASURE_COUNT
} Measure;

/* "reads", "writes" or "filtered rows" */
const char *measure_name(Measure measure);
/* Roughly what this rate costs a server, in reads. It only decides which hot spot is named first.
 */
double measure_cost(Measure measure, double rate);

typedef struct {
    gint64 queue;     /* calls waiting for a handler; negative if unknown */
    double gc_share;  /* of the time; NAN if unknown */
    gboolean blocked; /* updates have just been blocked */
} Health;
#define HEALTH_UNKNOWN ((Health){-1, NAN, FALSE})

typedef struct {
    const char *name; /* encoded */
    const char *table;
    gint64 counts[MEASURE_COUNT]; /* since the region opened on this server; -1 if unknown */
    Sizes sizes;
    guint replica; /* 0 for the primary */
} RegionReport;

/* Its texts are escaped. */
typedef struct {
    const char *instance; /* host,port,start code: it changes when the server restarts */
    const char *name;     /* host:port, as in a Region */
    const char *web;      /* the URL of its status pages, or NULL */
    gint64 time;          /* of the report; comparable only with this server's other reports */
    gint64 age;           /* of the report when it was fetched, as far as that is known */
    gint64 period;        /* between its reports */
    gboolean unreachable;
    gboolean is_down;      /* it is unreachable because nothing takes connections at its address */
    gboolean page_answers; /* its web pages did, when they were last asked */
    GArray *regions;       /* of RegionReport; NULL if it has no report to give */
    Health health;
} ServerReport;

typedef struct {
    GArray *servers;           /* of ServerReport */
    gint64 fetched;            /* on the monotonic clock */
    gint64 date;               /* the cluster's clock then; 0 if unknown */
    gboolean may_lack_servers; /* no master listed them */
    gboolean may_lack_regions; /* its source lists a region only some time after it opens */
    GStringChunk *arena;
} Measurement;

Measurement *measurement_new(void);
void measurement_free(Measurement *measurement);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Measurement, measurement_free)

/* An escaped copy that lasts as long as the measurement. */
const char *measurement_keep(Measurement *measurement, Bytes text);

/* Adds a server with no regions yet. `instance` is host,port,start code. The result is valid until
 * the next one is added. */
ServerReport *measurement_add_server(Measurement *measurement, const char *instance,
                                     const char *web);
/* With NULL, only notes that the server has a report, which may list no region. */
void measurement_add_region(ServerReport *server, const RegionReport *region);

/* The monotonic clock. */
gint64 monotonic_ms(void);
