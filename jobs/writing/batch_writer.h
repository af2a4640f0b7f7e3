/* Writes rows to a table in batches, several at once, and gives the results in order. */
#pragma once

#include "base/ordered_pool.h"
#include "cluster/rows/source.h"

/* Rows that are written or rejected together, such as those made from one line of a file. */
typedef struct {
    guint first_row, row_count; /* in the batch */
    const char *cause;          /* why it is rejected, or NULL */
    gboolean unchanged;         /* its rows need not be written, since they are there already */
} RowGroup;

typedef struct {
    Page *rows;
    GArray *groups;  /* of RowGroup */
    gpointer data;   /* the caller's; NULL in a new batch */
    gsize data_size; /* it fills the batch, as the size of the rows does */
    guint rows_written;
    GError *failure; /* it is then unknown which of the rows were written */
} Batch;

typedef enum {
    BATCH_JUST_WRITE,
    BATCH_COMPARE_BEFORE,  /* write only the rows that are not there, and replace none */
    BATCH_READ_BACK_AFTER, /* replace what is there, and check that it was replaced */
} BatchMode;

/* Where the batches go. All of it is borrowed. */
typedef struct {
    Source *source;
    const char *table;
    GCancellable *cancellable;
    gboolean is_dry; /* nothing is written */
    BatchMode mode;
    gboolean keeps_timestamps, is_counted; /* as in a Page */
    /* Seconds to go on trying after a temporary failure. Only a put that keeps its timestamps can
     * be sent twice without harm. */
    double patience;
    /* In another thread, once it is known which groups are to be written. May be NULL. */
    gboolean (*before_put)(Batch *batch, gpointer user_data, GError **error);
    /* In the caller's thread, for each batch in order, just before it is freed. May be NULL. */
    void (*on_result)(Batch *batch, gpointer user_data);
    gpointer user_data;
} BatchTarget;

typedef struct {
    BatchTarget target;
    OrderedPool *pool;
    gsize most_size; /* of a batch */
    guint most_rows;
    Batch *batch; /* the one that is being filled */
    guint64 rows_written;
    GError *failure; /* the first. The caller stops adding when it is set, and may set it too. */
} BatchWriter;

/* The caller owns the result, and must finish it before it is freed. */
BatchWriter *batch_writer_new(const BatchTarget *target);
void batch_writer_free(BatchWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BatchWriter, batch_writer_free)

/* Makes a group of the rows that were added to `batch->rows` since the last group. `cause` is
 * copied. TRUE if the batch was then full, and was sent. */
gboolean batch_writer_end_group(BatchWriter *writer, const char *cause, gboolean unchanged);
/* Sends the batch as it is, even if it is empty. */
void batch_writer_send(BatchWriter *writer);
/* Sends the last batch, even after a failure, and waits for every result. */
void batch_writer_finish(BatchWriter *writer);

gboolean row_group_needs_writing(const RowGroup *group);
