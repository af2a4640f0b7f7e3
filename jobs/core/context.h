/* What a job works with. Each part is found from the request when it is first needed, unless the
 * caller, who may have it already, has filled it in. The context owns them all. */
#pragma once

#include "cluster/load/past.h"
#include "cluster/load/watch.h"
#include "cluster/rows/cursor.h"
#include "jobs/core/connection.h"
#include "jobs/core/options/request.h"
#include "jobs/core/sink.h"
#include "jobs/sample/row_sample.h"
#include "keys/detect/fit.h"

typedef struct {
    const Request *request; /* borrowed, unless it is `own_request` */
    Request *own_request;
    GCancellable *cancellable;
    Source *source;
    char *table;
    Regions *regions;
    RowSample *sample;
    Watch *watch;
    Scheme *scheme;
    Bytes resume_after; /* borrowed: the last key of an export that is being carried on */
    Fit fit; /* FIT_NONE until the scheme has been checked against the table and has passed */
    gboolean needs_no_table; /* see context_allow_no_table */
} Context;

void context_clear(Context *context);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Context, context_clear)

/* Refuses a bad value in CONTEXT_OPTIONS, whether or not the job would use it. */
gboolean context_check_options(const Context *context, GError **error);

/* Whether there is a source, or one has been named. */
gboolean context_is_online(const Context *context);
/* For a job that also works offline. If only $ROWSCOPE_CONNECT names a cluster, and nothing names a
 * table, the job uses none: unless it has no -s either, and the cluster has just one table. */
void context_allow_no_table(Context *context);
/* Whether it is online, and that has not ruled out a table. */
gboolean context_uses_table(const Context *context);

gboolean context_need_source(Context *context, GError **error);
/* Opens a second context for a job, on `target` in any form that --connect takes. It has none of
 * the first one's credentials: a @PROFILE brings its own, and may refuse --write. `table` may be
 * NULL. The caller clears `other`, after a failure too. */
gboolean context_open_other(const Context *context, const char *target, const char *table,
                            Context *other, GError **error);
/* With the source. Without --table, the only table that there is. */
gboolean context_need_table(Context *context, GError **error);
/* With the table. */
gboolean context_need_regions(Context *context, GError **error);

/* Sets the address and the time-out. `*metrics` holds that address, and the caller frees it. */
gboolean context_read_meter_options(const Context *context, MeterOptions *options, char **metrics,
                                    GError **error);
/* With the source. It covers the table that was named, and else all of them. */
gboolean context_need_watch(Context *context, GError **error);
/* A new one for this table, or for all. The caller owns a reference. */
Watch *context_start_watch(const Context *context, const char *table, GError **error);

/* For the context's table and scheme. It borrows from the context, and the caller owns it. */
LiveRows *context_live_rows(const Context *context);

/* Shows the progress of a job that reads the table in key order, and has come to `key`. */
void context_show_progress(const Context *context, Bytes key, guint64 count, const char *what,
                           Sink *sink);

/* Fetches the names of the ids in an array of Bytes, if the scheme has ids and there is a source.
 * If that fails, it warns, and the ids are shown. */
void context_fetch_names(const Context *context, const GArray *keys, Sink *sink);

/* A cursor's options for a job: it is as patient as the request says, and reports each retry. It
 * fetches the names of the ids in each page's keys. */
typedef struct {
    CursorOptions options;
    Sink *sink;
    const Context *context;
    gpointer watcher; /* for a `taking_page` that replaces the usual one */
} Reader;
Reader context_reader(const Context *context, Sink *sink);
void reader_report_retry(Sink *sink, const GError *failure, double seconds);

/* A cursor over a forward scan, which reads several of the context's regions at once. It borrows
 * the reader, and the caller owns it. */
Cursor *reader_open_by_region(const Reader *reader, const Scan *scan);
