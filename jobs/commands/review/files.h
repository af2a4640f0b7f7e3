/* Counts the keys for real data in a file. A line that cannot be read is reported and left out. */
#pragma once

#include "jobs/core/sink.h"
#include "jobs/input/records.h"
#include "keys/review/population.h"

typedef struct {
    const char *path;
    const RecordsOptions *options;
    Sink *sink;
    GCancellable *cancellable;
    guint64 bad_lines;
} ReviewFile;

/* If this fails, the record's line is left out. */
typedef gboolean (*RecordTaker)(const Record *record, gpointer data, GError **error);

/* Gives `take` the record of each row that `load` would write for the file. */
gboolean review_read_log(ReviewFile *file, const Scheme *scheme, RecordTaker take, gpointer data,
                         GError **error);
/* Counts those rows. */
gboolean review_count_log(ReviewFile *file, KeyDistribution *distribution, GError **error);

/* On each line, a value of the subject field and perhaps its number of rows. The other fields are
 * made up, with the population's seed and period. */
gboolean review_count_list(ReviewFile *file, const Population *population,
                           KeyDistribution *distribution, GError **error);
