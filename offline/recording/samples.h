/* The table `samples`. Besides each sample as it came, it holds a summary of each minute, each ten
 * minutes and each hour, so that old samples can be deleted and long periods read quickly. */
#pragma once

#include "cluster/load/measurement.h"
#include "offline/recording/database.h"

enum {
    MINUTE_MS = 60000,
    HOUR_MS = 60 * MINUTE_MS,
    DAY_MS = 24 * HOUR_MS,
    SAMPLE_LEVELS = 4,
};

/* The `step` of each level, from the finest. The first, 0, is that of the samples as they came. */
extern const gint64 SAMPLE_STEPS[SAMPLE_LEVELS];

/* One row. Its lists are those of number_list.h. */
typedef struct {
    gint64 step;
    gint64 began, ended;
    gint64 covered; /* how much of that time has figures */
    GArray *means[MEASURE_COUNT];
    GArray *peaks[MEASURE_COUNT]; /* not stored for a step of 0, where they are the means */
} StoredSample;

/* The caller clears it. */
StoredSample stored_sample_new(void);
void stored_sample_clear(StoredSample *sample);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(StoredSample, stored_sample_clear)

/* `states` is the JSON of that column, or NULL. */
void samples_insert(Database *database, const StoredSample *sample, const char *states);

/* The rows of one step that end after `after` and begin before `before`, in order. The caller owns
 * the statement. */
Statement *samples_query(Database *database, gint64 step, gint64 after, gint64 before);
/* Reads the next of those rows. Its means are left as they were unless `with_means`. */
gboolean samples_next(Database *database, Statement *rows, gboolean with_means,
                      StoredSample *sample);

typedef struct {
    gint64 began, ended;
} Extent;

/* When the first row of a step began, and when the last ended; both 0 if it has none. */
Extent samples_extent(Database *database, gint64 step);
/* The same over all steps. */
Extent samples_whole_extent(Database *database);
