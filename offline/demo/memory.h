/* A cluster held in memory: sorted tables, cut into regions that count what they serve. */
#pragma once

#include "cluster/rows/source.h"

enum {
    MEMORY_SERVERS = 4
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
#define MEMORY_OWN_TIMESTAMPS G_MININT64
/* The table must exist. The cells get `timestamp`, or keep their own, and are added to those that
 * the row has. */
void memory_put(Source *source, const char *name, const Row *row, gint64 timestamp);
/* Removes a row as a TTL would, without counting a write. */
void memory_expire(Source *source, const char *name, Bytes key);
