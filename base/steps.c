#include "base/steps.h"

enum {
    HOUR = 60 * 60 * 1000,
    DAY = 24 * HOUR,
};

static gboolean follows_wall_clock(gint64 length)
{
    return length > HOUR && (length % DAY == 0 || DAY % length == 0);
}

Steps steps_from(GTimeZone *zone, gint64 first, gint64 length)
{
    if (!follows_wall_clock(length))
        return (Steps){NULL, first, length};
    /* Where the clocks skip midnight, that day begins at 01:00, and the next ones at 00:00. */
    gint64 wall = MIN(calendar_wall(zone, first), calendar_wall(zone, first - 1) + 1);
    return (Steps){zone, wall, length};
}

Steps steps_round(GTimeZone *zone, gint64 time, gint64 length)
{
    gint64 wall = zone ? calendar_wall(zone, time) : time;
    gint64 past_round = MAX(wall, 0) % length;
    if (zone && follows_wall_clock(length))
        return (Steps){zone, wall - past_round, length};
    return (Steps){NULL, time - past_round, length};
}

gint64 steps_start(const Steps *steps, gint64 index)
{
    gint64 start = steps->origin + index * steps->length;
    if (!steps->zone || !calendar_covers(start))
        return start;
    Civil wall = calendar_civil(calendar_utc(), start);
    /* For a time that the clocks skipped, the span is empty, and begins just after the change. */
    Span span = {start, start};
    calendar_span(steps->zone, &wall, UNIT_MILLI, &span);
    return span.first;
}

gint64 steps_index(const Steps *steps, gint64 time)
{
    if (!steps->zone)
        return (time - steps->origin) / steps->length;
    gint64 index = (calendar_wall(steps->zone, time) - steps->origin) / steps->length;
    /* After the clocks went back, they show a time of the step before. */
    return index + (time >= steps_start(steps, index + 1));
}
