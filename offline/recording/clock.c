#include "offline/recording/clock.h"

#include "offline/recording/samples.h"

enum {
    LASTING_JUMP = 30000, /* the machine's clock is believed after it has differed for so long */
    RESTART = 6000,       /* stands for the time since the last run, if that is not known */
};

static gboolean knows_cluster_clock(const Load *load)
{
    return load->clock_offset && !load->problem;
}

gboolean recording_clock_is_doubtful(const Load *load)
{
    return knows_cluster_clock(load) && ABS(load->clock_offset) > MINUTE_MS;
}

static void move_back(Database *database, gint64 after, gint64 distance)
{
    static const char *const times[][2] = {
        {"samples", "began"},    {"samples", "ended"},     {"gaps", "began"},
        {"gaps", "ended"},       {"regions", "since"},     {"regions", "until"},
        {"incidents", "began"},  {"incidents", "ended"},   {"incidents", "peak_time"},
        {"placements", "since"}, {"sizes", "time"},        {"probes", "time"},
        {"schemes", "time"},     {"heavy_reads", "began"}, {"heavy_reads", "ended"}};
    for (gsize i = 0; i < G_N_ELEMENTS(times); i++) {
        const char *column = times[i][1];
        g_autofree char *sql =
            g_strdup_printf("UPDATE OR REPLACE %s SET %s = %s - ?2 WHERE %s > ?1", times[i][0],
                            column, column, column);
        database_run(database, sql, SQL_VALUES(sql_number(after), sql_number(distance)));
    }
    database_run(database, "DELETE FROM gaps WHERE ended <= began", NULL);
}

/* The recording ends `ahead` of the machine's clock, so either that clock is wrong or an earlier
 * one was. This gives how far to move back what lies in the future, or 0 unless there is evidence
 * against the earlier clock. */
static gint64 distance_to_move(const RecordingClock *clock, Database *database, const Load *load,
                               gint64 ahead)
{
    gint64 now = load->now->time;
    gboolean cluster_agrees = knows_cluster_clock(load);
    if (recording_clock_is_doubtful(load))
        return 0;
    g_autoptr(Statement) gap =
        database_query(database, "SELECT began, ended FROM gaps WHERE began <= ?1 AND ended > ?1",
                       SQL_VALUES(sql_number(now)));
    if (!database_next(database, gap))
        return cluster_agrees && samples_whole_extent(database).began > now ? ahead : 0;
    /* A clock that jumped ahead left a gap, and what was recorded after it fits into that gap. */
    gint64 length = column_time(gap, 1) - column_time(gap, 0);
    gboolean is_of_this_run = column_time(gap, 0) >= clock->opened_end;
    gboolean is_from_jump = cluster_agrees || is_of_this_run || ahead > DAY_MS;
    return is_from_jump && ahead <= length + CLOCK_TOLERANCE ? MIN(ahead, length) : 0;
}

ClockStep recording_clock_step(RecordingClock *clock, Database *database, const Load *load,
                               gint64 end)
{
    ClockStep step = {load->now->time, 0};
    gboolean is_first = !clock->last_load;
    gint64 elapsed = is_first ? RESTART : MAX(load->taken - clock->last_load, 1);
    gint64 ahead = end + elapsed - step.time;
    clock->last_load = load->taken;
    if (!end || ABS(ahead) <= CLOCK_TOLERANCE)
        clock->differs_since = 0;
    else if (!clock->differs_since)
        clock->differs_since = load->taken;

    if (!is_first && clock->differs_since && load->taken - clock->differs_since < LASTING_JUMP)
        return (ClockStep){end + elapsed, 0};
    if (step.time > end) {
        clock->differs_since = 0;
        return step;
    }
    step.moved = distance_to_move(clock, database, load, ahead);
    if (step.moved)
        move_back(database, step.time, step.moved);
    /* The recording's time runs a tenth slower, until the machine's clock has caught up. */
    step.time = MAX(step.time, end - step.moved + elapsed - elapsed / 10);
    return step;
}
