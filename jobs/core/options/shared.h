/* The options that every command takes, and those that several commands take and jobs/core reads.
 */
#pragma once

#include "jobs/core/options/option.h"

typedef enum {
    FORMAT_UNSAID,
    FORMAT_TABLE,
    FORMAT_CSV,
    FORMAT_JSONL,
} OutputFormat;

/* A text is NULL, and a number 0, if it was not given and has no default. */
struct SharedOptions {
    /* CONTEXT_OPTIONS */
    const char *connect, *table, *metrics, *uid_table;
    Texts scheme, settings;
    gboolean mask, write, read_only;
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

    /* INTERFACE_OPTIONS */
    gboolean mouse;

    /* Of the commands that list the macros below: */
    gboolean full_scan, index, index_only, dry_run, resume;
    guint64 limit, samples;
    Texts types;
    double delay;
    const char *at, *zone;
};

extern const Option CONTEXT_OPTIONS[];
extern const Option OUTPUT_OPTIONS[];
extern const Option CONNECTION_OPTIONS[];
extern const Option INTERFACE_OPTIONS[]; /* in place of a command's own */

/* The first three of those, ending with NULL. */
extern const Option *const COMMON_OPTIONS[];

/* The names of those CONTEXT_OPTIONS that hold also for what is opened from a command's answer on
 * the screen, ending with NULL. All of CONNECTION_OPTIONS do. */
extern const char *const FOLLOW_UP_OPTIONS[];

/* clang-format off */
#define FULL_SCAN_OPTION(help) {"full-scan", 0, NULL, help, FLAG_IN(SharedOptions, full_scan)}
#define QUERY_FULL_SCAN_OPTION FULL_SCAN_OPTION("allow reading whole buckets or the whole table")
#define LIMIT_OPTION(help) {"limit", 0, "N", help, NUMBER_IN(SharedOptions, limit)}
#define INDEX_OPTIONS \
    {"index", 0, NULL, "find the rows through the reverse index of a field in the query", \
     FLAG_IN(SharedOptions, index)}, \
    {"index-only", 0, NULL, "and take their fields from the index, without reading the rows", \
     FLAG_IN(SharedOptions, index_only)}
#define DRY_RUN_OPTION \
    {"dry-run", 0, NULL, "check and count, but write nothing", FLAG_IN(SharedOptions, dry_run)}
#define RESUME_OPTION \
    {"resume", 0, NULL, "continue an --output that was interrupted", FLAG_IN(SharedOptions, resume)}
#define DELAY_OPTION \
    {"delay", 'd', "SECONDS", "between samples (as often as the servers report)", \
     SECONDS_IN(SharedOptions, delay)}
#define ZONE_OPTION \
    {"zone", 0, "ZONE", "in which clock times are read and shown (this machine's)", \
     TEXT_IN(SharedOptions, zone)}
#define AT_OPTIONS \
    {"at", 0, "TIME", "show this moment of a recording, such as 03:10, or 2h for two hours ago", \
     TEXT_IN(SharedOptions, at)}, \
    ZONE_OPTION
#define SAMPLING_OPTIONS \
    {"samples", 'n', "N", "how many samples to take", NUMBER_IN(SharedOptions, samples), \
     .usual = 1}, \
    DELAY_OPTION
/* clang-format on */
