/* What a cluster in memory holds, and the load that its servers report. Only for memory.c. */
#pragma once

#include "cluster/load/live.h"
#include "offline/demo/read_log.h"

typedef struct {
    gint64 counts[MEASURE_COUNT];
    gint64 size;
    Sizes flushed;                   /* its memstore is the rest of `size` */
    GString *serving[MEASURE_COUNT]; /* the key of the last call, until a probe has read it */
} Counters;

typedef struct {
    char *name;
    GStrv families;
    guint versions; /* that each column keeps, newest first */
    GTree *rows;    /* of Row, from stored_row_new */
    Regions *regions;
    Counters *counters; /* one for each region */
    ReadLog *reads;     /* one for each server */
    gboolean is_disabled, has_no_compactions;
} Table;

typedef struct {
    Source source;
    char *label;
    gpointer attached;
    GDestroyNotify release;
    void (*deferred)(Source *source);
    GRecMutex lock; /* guards the tables and `deferred` */
    GPtrArray *tables;
    guint servers;
} Memory;

#define LOCK(source)                                                                               \
    g_autoptr(GRecMutexLocker) locker G_GNUC_UNUSED =                                              \
        g_rec_mutex_locker_new(&((Memory *)(source))->lock)

extern const LiveLoad MEMORY_LOAD;

/* From 0, for rs1. */
guint memory_server_number(const char *name);
