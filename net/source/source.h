/* Where rows come from: a Thrift gateway or the demo. Any thread may use a source at any time. */
#pragma once

#include <gio/gio.h>

#include "net/source/page.h"
#include "net/source/table.h"

typedef struct {
    const char *table;
    Bytes start; /* included; empty at the table's start */
    Bytes stop;  /* excluded; empty at its end. Both keep their meaning when `reversed`. */
    gboolean reversed;
    gboolean keys_only;    /* rows come without cells */
    Bytes column_prefix;   /* of the qualifier */
    Bytes filter;          /* in HBase's filter language */
    const GArray *columns; /* of Bytes, family:qualifier; NULL for all */
} Scan;

typedef struct Source Source;

/* Use these through the source_ functions below. */
typedef struct {
    GPtrArray *(*tables)(Source *source, GCancellable *cancellable, GError **error);
    TableInfo *(*describe)(Source *source, const char *table, GCancellable *cancellable,
                           GError **error);
    Regions *(*regions)(Source *source, const char *table, GCancellable *cancellable,
                        GError **error);
    Page *(*fetch)(Source *source, const Scan *scan, guint rows, GCancellable *cancellable,
                   GError **error);
    Page *(*get)(Source *source, const char *table, Bytes key, GCancellable *cancellable,
                 GError **error);
    void (*clear)(Source *source);
} SourceOps;

/* The first member of each kind of source, which is allocated with g_atomic_rc_box_new0. */
struct Source {
    const SourceOps *ops;
    const char *label; /* host:port, or "demo" */
    const char *mode;  /* such as "Thrift2, framed, compact" */
    gboolean is_demo;
    gboolean runs_filters; /* whether Scan.filter may be used */
};

typedef enum {
    PIN_NONE, /* find out by probing */
    PIN_FIRST,
    PIN_SECOND
} Pin;

typedef struct {
    double timeout;
    gboolean verbose;
    Pin service;   /* Thrift1 or Thrift2 */
    Pin transport; /* plain or framed */
    Pin protocol;  /* binary or compact */
} SourceOptions;

/* `target` is HOST[:PORT] or "demo". The caller owns a reference. */
Source *source_open(const char *target, const SourceOptions *options, GCancellable *cancellable,
                    GError **error);
/* Whether `target` is well formed, without connecting. */
gboolean source_check_target(const char *target, GError **error);
Source *source_ref(Source *source);
void source_unref(Source *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Source, source_unref)

/* The caller owns each result. A missing table is NET_ERROR_NO_TABLE. */

/* The user tables' names, escaped and sorted. */
GPtrArray *source_tables(Source *source, GCancellable *cancellable, GError **error);

/* A disabled table is NET_ERROR_DISABLED. */
TableInfo *source_describe(Source *source, const char *table, GCancellable *cancellable,
                           GError **error);

/* At least one region. */
Regions *source_regions(Source *source, const char *table, GCancellable *cancellable,
                        GError **error);

/* The first `rows` rows of a scan, or fewer at its end. The server keeps nothing for the next. */
Page *source_fetch(Source *source, const Scan *scan, guint rows, GCancellable *cancellable,
                   GError **error);

/* The row with every version of its cells, newest first, or no row. */
Page *source_get(Source *source, const char *table, Bytes key, GCancellable *cancellable,
                 GError **error);

/* For the sources themselves. */
gboolean source_fail_no_table(const Source *source, const char *table, GError **error);
