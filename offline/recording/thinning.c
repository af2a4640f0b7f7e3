#include "offline/recording/thinning.h"

#include "offline/recording/number_list.h"
#include "offline/recording/samples.h"

enum {
    DETAILED_PER_DAY = 3 /* the highest peaks of each day, around which the finer rows stay */
};

/* How long the rows of each level but the last stay, and how near to such a peak they stay longer.
 */
static const struct {
    gint64 age, near_peak;
} KEPT[SAMPLE_LEVELS - 1] = {
    {HOUR_MS, MINUTE_MS}, {DAY_MS, 10L * MINUTE_MS}, {7L * DAY_MS, HOUR_MS}};

/* A row that is being added up. Until it is stored, its means are sums of rate times weight. */
typedef struct {
    StoredSample row;
    GArray *weights[MEASURE_COUNT]; /* the time for which each rate is known */
} Summary;

static void add_row(Summary *summary, const StoredSample *part)
{
    StoredSample *row = &summary->row;
    row->began = row->covered ? row->began : part->began;
    row->ended = part->ended;
    row->covered += part->covered;
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
        guint slots = part->means[measure]->len;
        number_list_grow(row->means[measure], slots);
        number_list_grow(row->peaks[measure], slots);
        number_list_grow(summary->weights[measure], slots);
        for (guint slot = 0; slot < slots; slot++) {
            double rate = number_list_at(part->means[measure], slot);
            double *sum = &g_array_index(row->means[measure], double, slot);
            double *peak = &g_array_index(row->peaks[measure], double, slot);
            double *weight = &g_array_index(summary->weights[measure], double, slot);
            if (isnan(rate))
                continue;
            if (isnan(*weight))
                *weight = *sum = 0;
            *sum += rate * (double)part->covered;
            *weight += (double)part->covered;
            *peak = fmax(*peak, number_list_at(part->peaks[measure], slot));
        }
    }
}

/* Also empties the summary. */
static void store(Database *database, Summary *summary)
{
    StoredSample *row = &summary->row;
    if (!row->covered)
        return;
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
        for (guint slot = 0; slot < row->means[measure]->len; slot++)
            g_array_index(row->means[measure], double, slot) /=
                number_list_at(summary->weights[measure], slot);
    samples_insert(database, row, NULL);
    row->covered = 0;
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
        g_array_set_size(row->means[measure], 0);
        g_array_set_size(row->peaks[measure], 0);
        g_array_set_size(summary->weights[measure], 0);
    }
}

/* A row belongs to the period in which it ends. */
static gint64 period_of(gint64 ended, gint64 step)
{
    return (ended - 1) / step;
}

static void summarise_level(Database *database, guint level, gint64 now)
{
    gint64 step = SAMPLE_STEPS[level];
    gint64 done = samples_extent(database, step).ended;
    gint64 limit = period_of(now, step) * step;
    if (done && period_of(done, step) + 1 >= period_of(now, step))
        return;

    Summary summary = {.row = stored_sample_new()};
    summary.row.step = step;
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
        summary.weights[measure] = number_list_new();
    g_auto(StoredSample) part = stored_sample_new();
    g_autoptr(Statement) rows = samples_query(database, SAMPLE_STEPS[level - 1], done, limit);
    while (samples_next(database, rows, TRUE, &part) && part.ended <= limit) {
        if (period_of(part.ended, step) != period_of(summary.row.ended, step))
            store(database, &summary);
        add_row(&summary, &part);
    }
    store(database, &summary);
    stored_sample_clear(&summary.row);
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
        g_array_unref(summary.weights[measure]);
}

void thinning_summarise(Database *database, gint64 now)
{
    for (guint level = 1; level < SAMPLE_LEVELS; level++)
        summarise_level(database, level, now);
}

/* The time before which things have this age. A gap does not count, since a wrong clock makes one
 * that is as long as its error. */
static gint64 time_of_age(Database *database, gint64 now, gint64 age)
{
    gint64 time = now - age;
    g_autoptr(Statement) gaps =
        database_query(database, "SELECT began, ended FROM gaps ORDER BY began DESC", NULL);
    while (time > 0 && database_next(database, gaps) && column_time(gaps, 1) > time)
        time -= MAX(column_time(gaps, 1) - column_time(gaps, 0), 0);
    return time;
}

static void delete_finer_rows(Database *database, gint64 now)
{
    for (guint level = 0; level < G_N_ELEMENTS(KEPT); level++)
        database_run(database,
                     "WITH ranked AS (SELECT peak_time, row_number() OVER"
                     "  (PARTITION BY peak_time / ?4 ORDER BY peak DESC, id) AS rank"
                     "  FROM incidents)"
                     " DELETE FROM samples WHERE step = ?1 AND ended < ?2 AND ended NOT IN"
                     "  (SELECT ended FROM ranked CROSS JOIN samples WHERE rank <= ?5 AND step = ?1"
                     "   AND ended BETWEEN peak_time - ?3 AND peak_time + ?3)",
                     SQL_VALUES(sql_number(SAMPLE_STEPS[level]),
                                sql_number(time_of_age(database, now, KEPT[level].age)),
                                sql_number(KEPT[level].near_peak), sql_number(DAY_MS),
                                sql_number(DETAILED_PER_DAY)));
    database_run(
        database,
        "DELETE FROM sizes WHERE time < ?1"
        " AND time NOT IN (SELECT min(time) FROM sizes GROUP BY time / ?2)",
        SQL_VALUES(sql_number(time_of_age(database, now, DAY_MS)), sql_number(6L * HOUR_MS)));
}

void thinning_delete_before(Database *database, gint64 time)
{
    static const char *const expired[] = {
        "DELETE FROM samples WHERE began < ?1 AND (step > 0 OR ended < ?1)",
        "DELETE FROM sizes WHERE time < (SELECT max(time) FROM sizes WHERE time < ?1)",
        "DELETE FROM gaps WHERE ended < ?1",
        "DELETE FROM heavy_reads WHERE ended < ?1",
        ("DELETE FROM probe_keys WHERE probe IN (SELECT id FROM probes WHERE incident IN"
         " (SELECT id FROM incidents WHERE ended < ?1))"),
        "DELETE FROM probes WHERE incident IN (SELECT id FROM incidents WHERE ended < ?1)",
        "DELETE FROM incidents WHERE ended < ?1",
        "DELETE FROM placements WHERE region IN (SELECT id FROM regions WHERE until < ?1)",
        "DELETE FROM regions WHERE until < ?1",
        ("DELETE FROM placements AS p WHERE since < ?1 AND since < (SELECT max(since)"
         " FROM placements WHERE region = p.region AND since <= (SELECT min(began) FROM samples))"),
    };
    for (gsize i = 0; i < G_N_ELEMENTS(expired); i++)
        database_run(database, expired[i], SQL_VALUES(sql_number(time)));
}

void thinning_delete(Database *database, gint64 now, gint64 keep)
{
    if (keep)
        thinning_delete_before(database, time_of_age(database, now, keep));
    delete_finer_rows(database, now);
}
