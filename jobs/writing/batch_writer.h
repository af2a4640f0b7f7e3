/* Lines of a file that are written to a table together, and the result for each. */
#pragma once

#include "jobs/core/context.h"

typedef struct {
    guint64 line;
    Bytes text;
    const char *header; /* of the part of the file that it is in; borrowed */
    const char *cause;  /* why it is rejected, or NULL */
    guint first_row;    /* in the batch */
    guint row_count;
    gboolean unchanged; /* its rows are already in the table, or in an earlier line */
} BatchEntry;

typedef struct {
    GArray *entries; /* of BatchEntry */
    Page *rows;
    GArray *records; /* of Record, one for each row; only where there are indexes */
    gsize size;
    guint rows_written;
    guint unindexed; /* index entries that were left out, since their key is empty or too long */
    GError *failure; /* it is then unknown which of the rows were written */
} Batch;

typedef enum {
    BATCH_JUST_WRITE,      /* the table is empty */
    BATCH_COMPARE_BEFORE,  /* write only the rows that are not there, and replace none */
    BATCH_READ_BACK_AFTER, /* replace what is there, and check that it was replaced */
} BatchMode;

/* Where batches go. */
typedef struct {
    const Context *context;
    BatchMode mode;
    GArray *indexes; /* of Index */
    GPtrArray *index_tables;
} BatchTarget;

Batch *batch_new(void);
void batch_free(Batch *batch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Batch, batch_free)

/* These copy what they are given. A row belongs to the last entry. */
BatchEntry *batch_add_entry(Batch *batch, guint64 line, Bytes text, const char *cause);
void batch_add_row(Batch *batch, const BatchTarget *target, const Row *row, const Record *record);

/* A GFunc for an OrderedPool, whose data is the BatchTarget. */
void batch_write(gpointer batch_data, gpointer target_data);
