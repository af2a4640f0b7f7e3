/* The periods are read from the cuts that the planner makes, so the two cannot disagree on which
 * parts of a salt count. */
#include "keys/code/periods.h"

#include "keys/code/times.h"
#include "keys/language/salt_periods.h"

enum {
    PERIODS_TRIED = 9000, /* more than the hours of a year, and fewer than the planner's limit */
    MINUTE = 60 * 1000,
};

static const gint64 START = 1000000000001;
static const gint64 LONGEST = (gint64)1 << 43;

static guint count_segments(const Scheme *scheme, const Record *query)
{
    guint count = 0;
    for (const Expr *const *segment = scheme->segments;
         count < scheme->segment_count && !((*segment)->fields & ~query->known) &&
         !((*segment)->reversible && (*segment)->fields & scheme_time_bit(scheme));
         segment++)
        count++;
    return count;
}

static gint64 end_of(const Scheme *scheme, const Periods *periods, gint64 instant)
{
    if (periods->kind == PERIODS_OF_CALENDAR)
        return calendar_span_at(scheme->zone, instant, periods->unit).last;
    return instant - (instant + periods->offset) % periods->length + periods->length - 1;
}

static gboolean explains(const Scheme *scheme, const Periods *periods, const GArray *pieces)
{
    for (guint i = 0; i + 1 < pieces->len; i++) {
        Span piece = g_array_index(pieces, Span, i);
        if (piece.last != end_of(scheme, periods, piece.first))
            return FALSE;
    }
    return pieces->len > 2;
}

Periods periods_find(const Scheme *scheme, const Record *query)
{
    Periods periods = {.segments = count_segments(scheme, query)};
    guint count = 0;
    for (gint64 length = 2; count < 3 && length <= LONGEST; length *= 2) {
        g_autoptr(GArray) pieces = salt_periods(scheme, query, (Span){START, START + length});
        count = pieces->len;
        periods.example = g_array_index(pieces, Span, MIN(1, count - 1));
    }
    if (count == 1)
        return periods;
    periods.length = periods.example.last - periods.example.first + 1;
    periods.offset = (periods.length - periods.example.first % periods.length) % periods.length;

    gboolean formats = FALSE;
    for (guint i = 0; i < periods.segments; i++)
        formats |= expr_uses(scheme->segments[i], "fmt");
    Span tried = {START, START + MIN(periods.length * PERIODS_TRIED, LONGEST)};
    g_autoptr(GArray) pieces = salt_periods(scheme, query, tried);
    periods.kind = PERIODS_OF_CALENDAR;
    for (periods.unit = UNIT_YEAR; formats && periods.unit <= UNIT_HOUR; periods.unit++)
        if (explains(scheme, &periods, pieces))
            return periods;
    periods.kind = PERIODS_OF_LENGTH;
    /* The zone may have had another offset in the years that were not tried. */
    if ((formats && times_have_clock_changes(scheme) && periods.length > MINUTE) ||
        !explains(scheme, &periods, pieces))
        periods.kind = PERIODS_IRREGULAR;
    return periods;
}

const char *periods_end_function(Program *program, const Periods *periods)
{
    static const char *const java_units[] = {"Year", "Month", "Day", "Hour"};
    static const char *const python_units[] = {"year", "month", "day", "hour"};
    const char *time = program_local(program, "instant");
    if (periods->kind == PERIODS_OF_CALENDAR)
        return FILL(program, "$1 -> endOf$2($1)", "_end_of_$3", time, java_units[periods->unit],
                    python_units[periods->unit]);
    return FILL(program, "$1 -> endOfPeriod($1, $2, $3)", "lambda $1: _end_of_period($1, $2, $3)",
                time, program_number(program, periods->length),
                program_number(program, periods->offset));
}
