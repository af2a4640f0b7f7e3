/* Where rows come from: a Thrift gateway, the demo or a saved file. Any thread may use a source at
 * any time. */
#pragma once

#include <gio/gio.h>

#include "cluster/access.h"
#include "cluster/load/meter.h"
#include "cluster/load/past.h"
#include "cluster/rows/known_tables.h"
#include "cluster/rows/own_reads.h"
#include "cluster/rows/read_costs.h"
#include "cluster/rows/scan.h"
#include "cluster/rows/throttle.h"
#include "keys/detect/fit.h"

typedef struct Source Source;

/* How many rows are best written. */
typedef struct {
    gsize page_size; /* of one put */
    guint at_once;
} PutPlan;

/* Use these through the source_ functions below. */
typedef struct {
    GPtrArray *(*tables)(Source *source, GCancellable *cancellable, GError **error);
    TableInfo *(*describe)(Source *source, const char *table, GCancellable *cancellable,
                           GError **error);
    Regions *(*regions)(Source *source, const char *table, GCancellable *cancellable,
                        GError **error);
    Page *(*fetch)(Source *source, const Scan *scan, guint rows, GCancellable *cancellable,
                   GError **error);
    Page *(*get)(Source *source, const char *table, const Page *keys, GCancellable *cancellable,
                 GError **error);
    /* Optional, where a cell can have several. */
    Page *(*versions)(Source *source, const char *table, const Row *row, GCancellable *cancellable,
                      GError **error);
    /* Optional, where tables can be changed. */
    gboolean (*put)(Source *source, const char *table, const Page *rows, GCancellable *cancellable,
                    GError **error);
    gboolean (*create)(Source *source, const char *table, const char *const *families,
                       const GArray *splits, GCancellable *cancellable, GError **error);
    void (*clear)(Source *source);

    /* Optional: how many fetches may run at once, where more servers can take more. */
    guint (*fetches_at_once)(Source *source);
    /* Optional, for `doctor`: adds each Finding about the connection, with a text of its own. */
    void (*examine)(Source *source, GArray *findings, GCancellable *cancellable);

    /* Optional, where load figures need no web pages. */
    Meter *(*meter)(Source *source);
    /* Optional: appends the key of the call that the region is serving, if there is one. */
    void (*in_flight)(Source *source, const char *region_name, Measure measure, GString *key);

    /* Only for a source without SOURCE_IS_LIVE. Both results are borrowed. */
    Load *(*past_load)(Source *source);
    GPtrArray *(*past_probes)(Source *source); /* of ProbeReport */

    /* Only with SOURCE_IS_RECORDING. They read the file again, which may have grown. A NULL table
     * stands for all. The caller owns each result. */
    Timeline *(*timeline)(Source *source, const char *table, Span period, GError **error);
    PastLoad *(*replay)(Source *source, const PastRequest *request, GError **error);
    Scheme *(*past_scheme)(Source *source, const char *table, Fit *fit); /* NULL if it has none */
} SourceOps;

/* What a source can do. Code above the back ends asks this, and never which back end it has. */
typedef enum {
    SOURCE_HAS_ROWS = 1 << 0,
    SOURCE_IS_LIVE = 1 << 1,         /* its load changes, and can be sampled and probed */
    SOURCE_RUNS_FILTERS = 1 << 2,    /* Scan.filter may be used */
    SOURCE_SELECTS_BY_TIME = 1 << 3, /* without it, cells older than Scan.written come too */
    SOURCE_SCANS_VERSIONS = 1 << 4,  /* Scan.versions may be used */
    SOURCE_IS_RECORDING = 1 << 5,    /* it has incidents, and the load of any past moment */
    SOURCE_SCANS_RAW = 1 << 6,       /* Scan.raw may be used */
} SourceAbility;

/* How this program has proved who it is, apart from certificates and headers. */
typedef enum {
    LOGIN_NONE,
    LOGIN_SASL,   /* Kerberos on a socket */
    LOGIN_SPNEGO, /* Kerberos over HTTP */
} Login;

/* The first member of each kind of source. */
struct Source {
    const SourceOps *ops;
    const char *label;               /* host:port, or "demo" */
    const char *mode;                /* for people, such as "Thrift2, framed, compact" */
    const char *service, *transport; /* the two parts of that, if it uses the network */
    Login login;
    guint abilities;     /* of SourceAbility */
    const char *origin;  /* the label of the source that it was saved from; NULL if it is live */
    const char *address; /* of a gateway, as --connect takes it without probing for HTTP */
    Access access;
    double timeout; /* seconds allowed for each call; 0 if its calls cannot time out */
    Throttle *throttle;
    const char *cannot_presplit; /* why a table cannot be created with split keys; NULL if it can */
    const char *usual_table;     /* the one that is meant when none is named; may be NULL */
    Scheme *usual_scheme;        /* that table's, if the source knows it; owned */
    Fit usual_fit; /* how well that scheme fits, where there are no rows to check it with */
    const char *example_query; /* one that finds rows in the usual table; may be NULL */
    const char *idle_advice;   /* a sentence for when there is no load; may be NULL */
    OwnReads *own_reads;
    KnownTables *known_tables;
    PutPlan puts;
    const ReadCosts *costs; /* of all its reads so far; NULL if it cannot tell */
};

typedef enum {
    PIN_NONE, /* find out by probing */
    PIN_FIRST,
    PIN_SECOND,
    PIN_THIRD
} Pin;

typedef struct {
    double timeout;
    gboolean verbose;
    Pin service;   /* Thrift1 or Thrift2 */
    Pin transport; /* plain, framed or SASL */
    Pin protocol;  /* binary or compact */
    guint64 rate;  /* the most rows a second; 0 for no cap */
    Access access;
} SourceOptions;

gboolean source_can(const Source *source, SourceAbility ability);
/* At most this many rows a second; 0 for no cap. Call it before the source is shared. */
void source_set_rate(Source *source, guint64 rate);
Source *source_ref(Source *source);
void source_unref(Source *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Source, source_unref)

/* The caller owns each result. A missing table is ERROR_NO_TABLE. */

/* The user tables' names, escaped and sorted. */
GPtrArray *source_tables(Source *source, GCancellable *cancellable, GError **error);

/* A disabled table is ERROR_DISABLED. HBase shows the families only to a user with CREATE or
 * ADMIN. For any other, this succeeds and lists none. */
TableInfo *source_describe(Source *source, const char *table, GCancellable *cancellable,
                           GError **error);
TableInfo *source_describe_even_if_disabled(Source *source, const char *table,
                                            GCancellable *cancellable, GError **error);
/* As source_describe, but an answer of the last moments is used again. */
TableInfo *source_describe_recent(Source *source, const char *table, GCancellable *cancellable,
                                  GError **error);
/* Whether the table is known not to have the family. If `info` lists none, this tries a scan. */
gboolean source_lacks_family(Source *source, const char *table, const TableInfo *info, Bytes family,
                             GCancellable *cancellable);

/* Whether a family may keep large values in files of their own. */
gboolean source_may_have_mob(Source *source, const char *table, GCancellable *cancellable);

/* At least one region. */
Regions *source_regions(Source *source, const char *table, GCancellable *cancellable,
                        GError **error);

/* Refuses a scan that this source cannot do. */
gboolean source_check_scan(const Source *source, const Scan *scan, GError **error);
/* The first `rows` rows of a scan, or fewer at its end, under a rate cap or before an unassigned
 * region. No scanner stays open on the server. Unlike a Cursor, this does not remove cells as
 * selection.h does. */
Page *source_fetch(Source *source, const Scan *scan, guint rows, GCancellable *cancellable,
                   GError **error);

/* Those of the rows in `keys` that exist, in the same order. */
Page *source_get(Source *source, const char *table, const Page *keys, GCancellable *cancellable,
                 GError **error);
/* One row with every version of the cells in `row`, newest first. A cell with a NULL value only
 * names its column, which is asked for whatever its family keeps. */
Page *source_versions(Source *source, const char *table, const Row *row, GCancellable *cancellable,
                      GError **error);

/* `rows` is sealed. HBase sets the timestamps. After a failure, some rows may have been written. */
gboolean source_put(Source *source, const char *table, const Page *rows, GCancellable *cancellable,
                    GError **error);
/* `splits` is an array of Bytes, which may be empty. */
gboolean source_create(Source *source, const char *table, const char *const *families,
                       const GArray *splits, GCancellable *cancellable, GError **error);

/* For the sources themselves. `size` is that of the struct that begins with the Source. */
Source *source_new(gsize size, const SourceOps *ops);
gboolean source_fail_no_table(const Source *source, const char *table, GError **error);
