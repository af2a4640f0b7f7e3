/* An open connection to a back end: a cluster, the demo or a saved file. Each lists its tables, and
 * offers those of four interfaces that it has. Any thread may use a source at any time. */
#pragma once

#include <gio/gio.h>

#include "cluster/rows/known_tables.h"
#include "cluster/rows/own_reads.h"
#include "cluster/rows/read_costs.h"
#include "cluster/rows/scan.h"
#include "cluster/rows/throttle.h"
#include "keys/language/scheme.h"

typedef struct Source Source;
typedef struct LiveLoad LiveLoad;       /* cluster/load/live.h */
typedef struct PastLoad PastLoad;       /* cluster/load/past.h */
typedef struct Examination Examination; /* cluster/examination.h */

/* The functions of this struct and of the next two are called through the source_ functions. */
typedef struct {
    GPtrArray *(*tables)(Source *source, GCancellable *cancellable, GError **error);
    TableInfo *(*describe)(Source *source, const char *table, GCancellable *cancellable,
                           GError **error);
    Regions *(*regions)(Source *source, const char *table, GCancellable *cancellable,
                        GError **error);
    /* Optional: checks the open connection for `doctor`. FALSE if it cannot be used. */
    gboolean (*examine)(Source *source, Examination *examination);
    void (*clear)(Source *source);
} SourceOps;

typedef enum {
    SOURCE_RUNS_FILTERS = 1 << 0,    /* Scan.filter may be used */
    SOURCE_SELECTS_BY_TIME = 1 << 1, /* without it, cells older than Scan.written come too */
    SOURCE_SCANS_VERSIONS = 1 << 2,  /* Scan.versions may be used */
    SOURCE_SCANS_RAW = 1 << 3,       /* Scan.raw may be used */
    SOURCE_FILTERS_GETS = 1 << 4,    /* Page.filtered_as may be used */
} ScanAbility;

typedef struct {
    Page *(*fetch)(Source *source, const Scan *scan, guint rows, GCancellable *cancellable,
                   GError **error);
    Page *(*get)(Source *source, const char *table, const Page *keys, GCancellable *cancellable,
                 GError **error);
    Page *(*versions)(Source *source, const char *table, const Row *row, GCancellable *cancellable,
                      GError **error);
    /* Optional: how many fetches may run at once, where more servers can take more. */
    guint (*fetches_at_once)(Source *source);
    guint abilities;        /* of ScanAbility */
    const char *service;    /* by which HBase is asked, such as "Thrift1"; NULL with no HBase */
    double timeout;         /* seconds allowed for each call; 0 if its calls cannot time out */
    const ReadCosts *costs; /* of all its reads so far; NULL if it cannot tell */
} RowReader;

typedef struct {
    gboolean (*put)(Source *source, const char *table, const Page *rows, GCancellable *cancellable,
                    GError **error);
    gboolean (*create)(Source *source, const char *table, const TableInfo *info,
                       const GArray *splits, GCancellable *cancellable, GError **error);
    gsize page_size; /* the best size for one put, and how many to have on their way; */
    guint at_once;   /* both 0 for the usual */
    /* Why it cannot create a table with split keys or with a family's settings, or keep a put's
     * timestamps; NULL if it can. */
    const char *why_no_splits, *why_no_settings, *why_no_timestamps;
} RowWriter;

/* What a source can tell the person who uses it. Each may be NULL. */
typedef struct {
    const char *table;         /* the one that is meant when none is named */
    Scheme *scheme;            /* that table's; owned */
    const char *example_query; /* one that finds rows in that table */
    const char *idle_advice;   /* a sentence for when there is no load */
    const char *why_no_rows;   /* of a source with no reader */
} SourceHints;

/* The first member of each kind of source. */
struct Source {
    const SourceOps *ops;
    /* Each is NULL if the source does not offer it. None has both live and past load. */
    const RowReader *reader;
    const RowWriter *writer;
    const LiveLoad *live;
    const PastLoad *past;

    const char *label;   /* host:port, or "demo" */
    const char *mode;    /* for people, such as "Thrift2, framed, compact" */
    const char *address; /* of a cluster, as --connect takes it without probing; or NULL */
    SourceHints hints;

    /* What the source_ functions keep: */
    Throttle *throttle;
    OwnReads *own_reads;
    KnownTables *known_tables;
};

/* FALSE for a source with no reader. */
gboolean source_can(const Source *source, ScanAbility ability);
/* The service by which it reads rows from HBase, or NULL. */
const char *source_service(const Source *source);

/* At most this many rows a second; 0 for no cap. Call it before the source is shared. */
void source_set_rate(Source *source, guint64 rate);
Source *source_ref(Source *source);
void source_unref(Source *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Source, source_unref)

/* The caller owns each result. A missing table is ERROR_NO_TABLE. Those that need a reader or a
 * writer fail, and say why, if the source has none. */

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
 * region. No scanner stays open on the server. Unlike a Cursor, this leaves the choice of cells to
 * the server. */
Page *source_fetch(Source *source, const Scan *scan, guint rows, GCancellable *cancellable,
                   GError **error);

/* Those of the rows in `keys` that exist, in the same order. A key that has cells, each column once
 * and in HBase's order, needs only those columns. Its row may then lack the others, and may be left
 * out if it has none of them. */
Page *source_get(Source *source, const char *table, const Page *keys, GCancellable *cancellable,
                 GError **error);
/* One row with every version of the cells in `row`, newest first. A cell with a NULL value only
 * names its column, which is asked for whatever its family keeps. */
Page *source_versions(Source *source, const char *table, const Row *row, GCancellable *cancellable,
                      GError **error);

/* `rows` is sealed. HBase sets the timestamps, unless the page keeps its own. After a failure, some
 * rows may have been written. */
gboolean source_put(Source *source, const char *table, const Page *rows, GCancellable *cancellable,
                    GError **error);
/* With the families of `info` and their settings. `splits` is an array of Bytes, and may be empty.
 */
gboolean source_create(Source *source, const char *table, const TableInfo *info,
                       const GArray *splits, GCancellable *cancellable, GError **error);

/* For the sources themselves. `size` is that of the struct that begins with the Source. */
Source *source_new(gsize size, const SourceOps *ops);
gboolean source_fail_no_table(const Source *source, const char *table, GError **error);
