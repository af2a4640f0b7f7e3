/* A year, month, day or time, or an inclusive range of them, as people type it. */
#pragma once

#include "base/calendar.h"

typedef struct {
    Civil civil;
    TimeUnit unit;       /* the finest part that was given */
    gboolean has_offset; /* it names its own zone, as 12:00+08:00 does */
    gint64 offset;       /* from UTC, in milliseconds */
} Moment;

typedef struct {
    Moment from, to;
    Span span;                     /* from the first millisecond of `from` to the last of `to` */
    gboolean unfinished;           /* another digit may be coming, as after 2019-1 */
    gboolean open_start, open_end; /* as in ..2019 and 2019.. */
    gboolean is_local;             /* as in PeriodReader */
} Period;

typedef struct {
    GTimeZone *zone;
    gint64 now; /* in epoch milliseconds */
    /* The times that it is compared with are stored as the clock showed them. A time that the clock
     * shows twice then means both, and needs no offset. */
    gboolean is_local;
    /* It follows a field's name, so that 1234 is a year and no part of a phone. */
    gboolean is_named;
} PeriodReader;

/* A time of day may end in an offset. It must, if the zone's clock skips it or shows it twice. */
gboolean period_parse(const char *text, GTimeZone *zone, Period *period, GError **error);
/* The same for one year, month, day or time in a file. `text` is normalised. */
gboolean period_parse_one(const char *text, const PeriodReader *reader, Period *period,
                          GError **error);
/* The same for what a person types, which may also be a word such as today, or a range with one end
 * left out. */
gboolean period_parse_typed(const char *text, const PeriodReader *reader, Period *period,
                            GError **error);

/* Takes away the period's end, or else its start. */
void period_open(Period *period, GTimeZone *zone, gboolean at_end);
gboolean period_is_range(const Period *period);

/* Whether `text` is written as a date and not as part of a phone number, be it valid or not. */
gboolean period_resembles(const char *text);

/* The period one of its own units later (1) or earlier (-1). FALSE outside the years 1 to 9999. */
gboolean period_step(Period *period, GTimeZone *zone, int direction);

/* Whether it reads back only after a field's name, as the year 1500 does. */
gboolean period_needs_name(const Period *period);

/* In the form that period_parse reads back: 2019-02, or 2018-12..2019-03. */
void period_append(GString *out, const Period *period);

/* "month", "day", "range" and so on. */
const char *period_kind(const Period *period);
