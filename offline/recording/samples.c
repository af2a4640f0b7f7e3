#include "offline/recording/samples.h"

#include "offline/recording/number_list.h"

const gint64 SAMPLE_STEPS[SAMPLE_LEVELS] = {0, MINUTE_MS, 10L * MINUTE_MS, HOUR_MS};

/* The columns of samples_query. */
enum {
    STEP,
    BEGAN,
    ENDED,
    COVERED,
    FIRST_PEAKS,
    FIRST_MEANS = FIRST_PEAKS + MEASURE_COUNT,
};

StoredSample stored_sample_new(void)
{
    StoredSample sample = {0};
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
        sample.means[measure] = number_list_new();
        sample.peaks[measure] = number_list_new();
    }
    return sample;
}

void stored_sample_clear(StoredSample *sample)
{
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
        g_array_unref(sample->means[measure]);
        g_array_unref(sample->peaks[measure]);
    }
}

void samples_insert(Database *database, const StoredSample *sample, const char *states)
{
    char *means[MEASURE_COUNT];
    char *peaks[MEASURE_COUNT];
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
        means[measure] = number_list_format(sample->means[measure]);
        peaks[measure] = sample->step ? number_list_format(sample->peaks[measure]) : NULL;
    }
    database_run(database,
                 "INSERT INTO samples (step, began, ended, covered, states, reads, writes,"
                 " filtered, peak_reads, peak_writes, peak_filtered)"
                 " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                 SQL_VALUES(sql_number(sample->step), sql_number(sample->began),
                            sql_number(sample->ended), sql_number(sample->covered),
                            sql_text(states), sql_text(means[MEASURE_READS]),
                            sql_text(means[MEASURE_WRITES]), sql_text(means[MEASURE_FILTERED]),
                            sql_text(peaks[MEASURE_READS]), sql_text(peaks[MEASURE_WRITES]),
                            sql_text(peaks[MEASURE_FILTERED])));
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
        g_free(means[measure]);
        g_free(peaks[measure]);
    }
}

Statement *samples_query(Database *database, gint64 step, gint64 after, gint64 before)
{
    return database_query(database,
                          "SELECT step, began, ended, covered, peak_reads, peak_writes,"
                          " peak_filtered, reads, writes, filtered FROM samples"
                          " WHERE step = ? AND ended > ? AND began < ? ORDER BY ended",
                          SQL_VALUES(sql_number(step), sql_number(after), sql_number(before)));
}

gboolean samples_next(Database *database, Statement *rows, gboolean with_means,
                      StoredSample *sample)
{
    if (!database_next(database, rows))
        return FALSE;
    sample->step = column_time(rows, STEP);
    sample->began = column_time(rows, BEGAN);
    sample->ended = column_time(rows, ENDED);
    sample->covered = column_time(rows, COVERED);
    gboolean valid = sample->began < sample->ended && sample->covered > 0;
    int first_peaks = sample->step ? FIRST_PEAKS : FIRST_MEANS;
    for (int i = 0; valid && i < MEASURE_COUNT; i++)
        valid =
            number_list_parse(column_raw(rows, first_peaks + i), sample->peaks[i]) &&
            (!with_means || number_list_parse(column_raw(rows, FIRST_MEANS + i), sample->means[i]));
    if (!valid)
        database_fail_damaged(database, "a sample");
    return valid;
}

Extent samples_extent(Database *database, gint64 step)
{
    g_autoptr(Statement) row =
        database_query(database,
                       "SELECT (SELECT began FROM samples WHERE step = ?1 ORDER BY ended LIMIT 1),"
                       " (SELECT max(ended) FROM samples WHERE step = ?1)",
                       SQL_VALUES(sql_number(step)));
    return database_next(database, row) ? (Extent){column_time(row, 0), column_time(row, 1)}
                                        : (Extent){0};
}

Extent samples_whole_extent(Database *database)
{
    Extent whole = {0};
    for (guint level = 0; level < SAMPLE_LEVELS; level++) {
        Extent extent = samples_extent(database, SAMPLE_STEPS[level]);
        if (extent.ended && (!whole.ended || extent.began < whole.began))
            whole.began = extent.began;
        whole.ended = MAX(whole.ended, extent.ended);
    }
    return whole;
}
