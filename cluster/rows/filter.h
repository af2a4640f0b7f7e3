/* HBase's filter language, as a user types it. */
#pragma once

#include "base/bytes.h"

/* Which cells a filter must see to give its answer. Each value includes the ones before it. */
typedef enum {
    FILTER_SEES_ONE_CELL,      /* it judges each cell, or the row's key, alone */
    FILTER_SEES_NAMED_COLUMNS, /* and the columns in `columns` */
    FILTER_SEES_WHOLE_ROW,
} FilterSight;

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

/* All zero for the filters that this program makes, which compare only keys and qualifiers. */
typedef struct {
    gboolean is_typed; /* by the user, so it may be one that HBase does not know */
    FilterSight sight;
    FilterState state;
    const GArray *columns; /* of Bytes, family:qualifier; may be NULL */
    FilterValues values;
    const GArray *compared; /* the same */
    /* In a reversed scan, HBase does not skip columns as it does going forward, an OR drops the
     * cells that follow a skip, and some filters on a column are refused. Such a filter is run
     * forward, on a part of the scan at a time. */
    gboolean runs_forward;
    /* If the order of the rows matters to it, this text is sent instead. It has no skips. */
    Bytes in_reverse;
} FilterNeeds;

typedef struct {
    /* What to send: \xNN is now the byte, and each operator has brackets of its own. Unlike the
     * typed text, it keeps its meaning when another filter is joined to it with AND. */
    GString *text;
    FilterNeeds needs;
    GArray *columns, *compared;
    GStringChunk *arena;
} Filter;

enum {
    FILTER_MAX_DEPTH = 64
};

/* Checks the syntax only, because a gateway can know more filters. The caller owns the result. */
Filter *filter_parse(const char *text, GError **error);
void filter_free(Filter *filter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Filter, filter_free)
