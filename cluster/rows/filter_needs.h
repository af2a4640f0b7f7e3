/* What a filter needs of the scan that it runs in, to give the right rows. */
#pragma once

#include "cluster/rows/filter.h"

/* Which cells a filter reads to give its answer. Each value includes the ones before it. */
typedef enum {
    FILTER_READS_ONE_CELL,      /* it judges each cell, or the row's key, alone */
    FILTER_READS_NAMED_COLUMNS, /* and the columns in `columns` */
    FILTER_READS_WHOLE_ROW,
} FilterInput;

/* How a filter's answer depends on the rows before. A scan that starts again loses that state. */
typedef enum {
    FILTER_HAS_NO_STATE,
    FILTER_ENDS_SCAN,   /* its only state is that it has ended the scan, as with WHILE */
    FILTER_KEEPS_STATE, /* such as the count of a PageFilter */
} FilterState;

/* Each value includes the ones before it. */
typedef enum {
    FILTER_COMPARES_NO_VALUES,
    FILTER_COMPARES_NAMED_VALUES, /* those of the columns in `compared` */
    FILTER_COMPARES_ALL_VALUES,
} FilterValues;

typedef struct {
    FilterInput input;
    FilterState state;
    FilterValues values;
    GArray *columns, *compared; /* of Bytes, family:qualifier */
    gboolean changes_rows;      /* a row that passes may lose cells or values */
    /* It counts rows or ends the scan, so it needs HBase's own reversed scanner. */
    gboolean depends_on_order;
    /* That scanner skips columns wrongly. It is sent this filter, which skips none; may be NULL. */
    Filter *in_reverse;
} FilterNeeds;

/* The names of columns live in `arena`. The caller clears the result. */
FilterNeeds filter_needs_find(Filter *filter, GStringChunk *arena);
/* It may be all zero. */
void filter_needs_clear(FilterNeeds *needs);
