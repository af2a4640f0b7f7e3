/* A filter that lets the region servers drop a row by the newest value of one column. */
#pragma once

#include "keys/language/byte_pattern.h"

enum {
    CELL_FILTER_MOST_RANGES = 4
};

/* A value passes if it is in one of the ranges, or if its start matches one of the patterns. */
typedef struct {
    /* An end whose `data` is NULL is open. */
    ByteRange ranges[CELL_FILTER_MOST_RANGES];
    guint range_count;
    gboolean excludes_last; /* in each range */
    GString *patterns;      /* each after a '|' */
    gboolean passes_missing;
} CellFilter;

CellFilter cell_filter_new(void);
void cell_filter_clear(CellFilter *filter);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CellFilter, cell_filter_clear)

/* Begins one more of its patterns. */
BytePattern cell_filter_add_pattern(CellFilter *filter);

/* The big-endian numbers of this width from `low` to `high`, as up to two ranges, whose bytes live
 * in `arena`. With `or_unsigned`, also those that are in it if read with no sign. Returns how many.
 */
guint ranges_of_numbers(gint64 low, gint64 high, gsize width, gboolean or_unsigned,
                        GStringChunk *arena, ByteRange *ranges);

/* Joins it with AND to a filter in HBase's language, which may be empty. */
void cell_filter_append(const CellFilter *filter, Bytes column, GString *out);
