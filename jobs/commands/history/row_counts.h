/* How many rows were written in each region and step of time, and its two forms of output. */
#pragma once

#include "base/steps.h"
#include "jobs/core/context.h"

enum {
    ROW_COUNTS_MAP_WIDTH = 60
};

typedef struct {
    const Context *context; /* with its regions */
    GTimeZone *zone;
    Span period;
    Steps times;
    guint steps;
    guint first_region, regions;
    guint32 *counts; /* owned; a region at a time */
} RowCounts;

void row_counts_clear(RowCounts *counts);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RowCounts, row_counts_clear)

/* Scans the regions. A row counts once in each step in which it has a cell. */
gboolean row_counts_read(RowCounts *counts, Sink *sink, GError **error);

/* `region` counts from `first_region`. */
guint32 row_counts_at(const RowCounts *counts, guint region, guint step);
gint64 row_counts_time(const RowCounts *counts, guint step);

extern const JobColumn ROW_COUNTS_COLUMNS[];

/* A row for each count above 0, by time and then by region. */
gboolean row_counts_list(const RowCounts *counts, Sink *sink, GError **error);
/* A heat map, with a row for each band of regions. */
gboolean row_counts_draw(const RowCounts *counts, Sink *sink, GError **error);
