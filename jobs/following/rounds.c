#include "jobs/following/rounds.h"

#include "base/calendar.h"
#include "cluster/load/measurement.h"
#include "jobs/reading/odd_timestamps.h"

enum {
    MOST_CLOCK_LEAD = 24 * 60 * 60 * 1000, /* by which this machine may be ahead of the servers */
    DRIFT_DIVISOR = 1000,                  /* two clocks' speeds differ by less than one in this */
    SHORTEST_PAUSE = 1000,
    PAUSE_FACTOR = 4,
    DEEPER_FACTOR = 10, /* a deeper kind of round takes at most a tenth of the time */
};

/* By default, a master refuses a server whose clock is 30 s from its own, and a server stops when a
 * write has waited five minutes for its log. */
static const struct {
    gint64 goes_back, interval;
} KINDS[] = {
    [ROUND_QUICK] = {2000, 0},
    [ROUND_MIDDLE] = {CLOCK_ERROR, 10000},
    [ROUND_DEEP] = {ROUNDS_LATEST_WRITE, 120000},
};

Clocks clocks_now(void)
{
    return (Clocks){monotonic_ms(), calendar_now()};
}

Rounds rounds_start(Clocks now)
{
    return (Rounds){.least_offset = now.wall - now.steady - MOST_CLOCK_LEAD,
                    .likely_offset = now.wall - now.steady,
                    .round_offset = G_MININT64,
                    .began = {now, now, now}};
}

/* A timestamp in the future may be one that its writer chose, so it proves nothing. */
void rounds_saw(Rounds *rounds, gint64 timestamp, gboolean is_new, Clocks now)
{
    if (!timestamp_is_in_future(timestamp, now.wall))
        rounds->least_offset = MAX(rounds->least_offset, MIN(timestamp, now.wall) - now.steady);
    if (is_new)
        rounds->round_offset = MAX(rounds->round_offset, timestamp - now.steady);
}

static gint64 first_timestamp(const Rounds *rounds, RoundKind kind)
{
    gint64 offset = kind == ROUND_QUICK ? rounds->likely_offset : rounds->least_offset;
    return MAX(rounds->began[kind].steady + offset - KINDS[kind].goes_back, 0);
}

Round rounds_next(const Rounds *rounds, Clocks now)
{
    RoundKind kind = ROUND_DEEP;
    while (kind > ROUND_QUICK && now.steady - rounds->began[kind].steady <
                                     MAX(KINDS[kind].interval, DEEPER_FACTOR * rounds->cost[kind]))
        kind--;
    return (Round){kind, now, first_timestamp(rounds, kind)};
}

gint64 rounds_finish(Rounds *rounds, const Round *round, gint64 cost)
{
    Clocks began = round->began;
    if (round->kind == ROUND_DEEP)
        rounds->least_offset -= (began.steady - rounds->began[ROUND_DEEP].steady) / DRIFT_DIVISOR;
    if (rounds->round_offset != G_MININT64)
        rounds->likely_offset = rounds->round_offset;
    rounds->round_offset = G_MININT64;
    for (RoundKind kind = ROUND_QUICK; kind <= round->kind; kind++)
        rounds->began[kind] = began;
    /* One slow round, as when a region moves, is not the usual cost. */
    gint64 pause = MAX(PAUSE_FACTOR * MIN(cost, rounds->last_cost), cost);
    rounds->cost[round->kind] = rounds->last_cost = cost;
    return MAX(pause, SHORTEST_PAUSE);
}

gint64 rounds_oldest(const Rounds *rounds)
{
    return first_timestamp(rounds, ROUND_DEEP);
}
