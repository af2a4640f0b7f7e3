/* The records on which a design is tried, in the order in which they were written. */
#pragma once

#include "keys/review/key_distribution.h"

enum {
    WORKLOAD_MOST_ROWS = 60000,    /* as many as a sample reads of a table that it reads whole */
    WORKLOAD_SAMPLED_ROWS = 30000, /* that stand for a larger table */
};

typedef enum {
    WRITTEN_BY_TIMESTAMP,
    WRITTEN_BY_TIME_FIELD, /* the timestamps are those of an import, or there are none */
    WRITTEN_BY_LINE,
    WRITTEN_IN_UNKNOWN_ORDER,
} WriteOrder;

typedef struct {
    Scheme *scheme;
    KeyOrigin origin;
    GArray *rows;     /* their type is private */
    WriteOrder order; /* set by workload_sort */

    /* Set by whoever adds the rows: */
    gboolean is_sample;
    gboolean is_estimate; /* the sample is from a few places, and not drawn from all the rows */
    double all_rows;      /* that the rows stand for */
    guint32 extra_fields; /* a key needs them whole, to give each record its own row */
    guint unreadable;     /* sampled keys that give no fields, or give them in two ways */
    guint wrong_salts;
    guint repeats; /* sampled keys that differ from another only in their salt */
} Workload;

/* The caller owns it. */
Workload *workload_new(Scheme *scheme, KeyOrigin origin);
void workload_free(Workload *workload);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workload, workload_free)

/* It copies the record. `written` is a timestamp, or the number of a line. */
void workload_add(Workload *workload, const Record *record, gint64 written);
/* The same for a stream of any length, of which a fair sample is kept. It counts `all_rows`. */
void workload_offer(Workload *workload, const Record *record, gint64 written, GRand *random);
/* Call it once, after the last row. */
void workload_sort(Workload *workload);

/* A year of made-up records, sorted. The caller owns them. */
Workload *workload_make_up(Scheme *scheme);

/* The record borrows from the workload. A time may be a whole period, as in a decoded key. */
void workload_record(const Workload *workload, guint row, Record *record);
/* The fields that every row has, or is known not to have. */
guint32 workload_fields(const Workload *workload);

typedef struct {
    guint values; /* different ones */
    double share; /* of the rows, for the commonest */
} ValueTally;

/* Of the combinations of these fields. */
ValueTally workload_tally(const Workload *workload, guint32 fields);

/* A hash of the values of some fields, for telling records apart. */
guint64 record_digest(const Record *record, guint32 fields);
