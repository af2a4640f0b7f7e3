/* The interface of a source whose load changes, and so can be sampled and probed. */
#pragma once

#include "cluster/load/logged_calls.h"
#include "cluster/load/meter.h"
#include "cluster/load/probed_keys.h"
#include "cluster/load/read_counters.h"
#include "cluster/rows/source.h"

#define METRICS_OFF "off"

typedef struct {
    const char *table;   /* NULL for every table */
    const char *metrics; /* the master's URL, METRICS_OFF, or NULL to look for it */
    double timeout;
    double patience; /* as in a Meter */
} MeterOptions;

/* Repeated looks at the calls that a server is handling for some regions. */
typedef struct CallPoll CallPoll;
struct CallPoll {
    const char *web;     /* the server's web address, if it is known */
    GHashTable *regions; /* a set of encoded names */
    Measure measure;
    ProbedKeys *found; /* gets the keys, and a failure */
    /* After each call that had a key in one of them. `client` may be NULL. */
    void (*count_call)(CallPoll *poll, const char *region, const char *client);
    gboolean (*goes_on)(CallPoll *poll); /* after each look; it may pause */
    GCancellable *cancellable;
};

struct LiveLoad {
    /* The caller owns the meter, which borrows the texts of the options. NULL if METRICS_OFF leaves
     * no way to read the load. */
    Meter *(*open_meter)(Source *source, const MeterOptions *options);
    void (*poll_calls)(Source *source, CallPoll *poll);
    /* Optional, where a meter's sizes are rounded: a measurement with exact ones, or NULL.
     * `servers` maps each server's instance to its web address. The caller owns the measurement. */
    Measurement *(*read_exact_sizes)(Source *source, GHashTable *servers,
                                     GCancellable *cancellable);
    /* Optional: the configuration of the server at this web address, from names to values; or NULL.
     * `web` is NULL if no address is known. The caller owns the result. */
    GHashTable *(*read_configuration)(Source *source, const char *web, GCancellable *cancellable);
    /* Optional: a meter of bytes and read times, which the caller owns; or NULL. */
    ReadMeter *(*open_read_meter)(Source *source, const MeterOptions *options);
    /* Optional: adds the calls of a server's log, which has none if it is turned off. */
    gboolean (*read_call_log)(Source *source, CallLog *log, GCancellable *cancellable,
                              GError **error);
};
