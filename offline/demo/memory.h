/* A cluster held in memory: sorted tables, cut into regions that count what they serve. */
#pragma once

#include "cluster/rows/source.h"
#include "offline/demo/stored_row.h"

enum {
    MEMORY_SERVERS = 4,
    MEMORY_NO_SERVER = -1,
};

/* The regions that memory_create gives a table. The caller owns a reference. */
Regions *memory_make_regions(const char *table, const GArray *splits);

/* With no tables yet. The caller owns a reference. */
Source *memory_open(const char *label);
/* `release` is given `data` just before the tables are freed. */
void memory_attach(Source *source, gpointer data, GDestroyNotify release);

/* `fill` adds more tables, just before they are first needed. It may defer another. */
void memory_defer(Source *source, void (*fill)(Source *source));

/* `splits` is an array of Bytes in key order, or NULL. These copy what they are given. */
void memory_create(Source *source, const char *name, const char *const *families,
                   const GArray *splits);
/* How many versions each column of the table keeps, in place of one. */
void memory_keep_versions(Source *source, const char *name, guint count);
/* The table must exist. The cells get `timestamp`, or with MEMORY_OWN_TIMESTAMPS keep their own,
 * and are added to those that the row has. */
void memory_put(Source *source, const char *name, const Row *row, gint64 timestamp);
/* Removes a row as a TTL would, without counting a write. */
void memory_expire(Source *source, const char *name, Bytes key);
/* Hides the row's cells up to this time behind delete markers. */
void memory_delete(Source *source, const char *name, Bytes key, gint64 timestamp);

/* The region's rows so far are reported as being in this many store files. */
void memory_flush(Source *source, const char *name, guint region, gint32 files, float locality);
/* To a server, counted from 0. MEMORY_NO_SERVER closes it. */
void memory_move_region(Source *source, const char *name, guint number, int server, gint64 time);
void memory_disable(Source *source, const char *name);
void memory_stop_compactions(Source *source, const char *name);
