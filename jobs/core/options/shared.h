/* The options that every command accepts. */
#pragma once

#include "jobs/core/options/option.h"

typedef enum {
    FORMAT_UNSAID,
    FORMAT_TABLE,
    FORMAT_CSV,
    FORMAT_JSONL,
} OutputFormat;

/* A text is NULL, and a number 0, if it was not given and has no default. */
typedef struct {
    /* CONTEXT_OPTIONS */
    const char *connect, *table;
    gboolean mask;
    gboolean connect_is_default; /* no option: `connect` came from $ROWSCOPE_CONNECT */

    /* OUTPUT_OPTIONS */
    OutputFormat format;
    const char *output;
    gboolean help, version;

    /* CONNECTION_OPTIONS */
    double timeout, retry;
    guint64 rate;
    guint service, transport, protocol;
    const char *proxy, *cacert, *cert, *key, *server_name, *principal, *do_as;
    Texts headers;
    gboolean verbose;
} SharedOptions;

/* Those of CONTEXT_OPTIONS that have a topic: */
typedef struct {
    Texts names, settings;
    const char *uid_table;
} SchemeOptions;
typedef struct {
    const char *url; /* or METRICS_OFF */
} MetricsOptions;
typedef struct {
    gboolean allowed, forbidden;
} WriteOptions;

extern const Option CONTEXT_OPTIONS[];
extern const Option OUTPUT_OPTIONS[];
extern const Option CONNECTION_OPTIONS[];

/* Those three, ending with NULL. */
extern const Option *const COMMON_OPTIONS[];

/* The names of those CONTEXT_OPTIONS that hold also for what is opened from a command's answer on
 * the screen, ending with NULL. All of CONNECTION_OPTIONS do. */
extern const char *const FOLLOW_UP_OPTIONS[];
