/* Instants (epoch milliseconds) and wall-clock times in a zone. As in Java's Date and in Phoenix,
 * the days before 1582-10-15 are those of the Julian calendar. */
#pragma once

#include "base/bytes.h"

typedef enum {
    UNIT_YEAR,
    UNIT_MONTH,
    UNIT_DAY,
    UNIT_HOUR,
    UNIT_MINUTE,
    UNIT_SECOND,
    UNIT_MILLI,
    UNIT_COUNT
} TimeUnit;

/* A date and time as a clock shows it, with no zone. */
typedef struct {
    int part[UNIT_COUNT];
} Civil;

/* A closed range of instants. */
typedef struct {
    gint64 first, last;
} Span;

/* The present instant. */
gint64 calendar_now(void);

/* It lasts as long as the program. */
GTimeZone *calendar_utc(void);
/* The zone that `date` uses. The caller owns a reference. */
GTimeZone *calendar_local_zone(void);
/* Reads UTC, an offset such as +08:00, or a name such as Asia/Shanghai. A NULL `name` gives the
 * machine's zone. The caller owns a reference. */
GTimeZone *calendar_zone_parse(const char *name, GError **error);

/* The zone's offset from UTC at an instant, in milliseconds. */
gint64 calendar_offset(GTimeZone *zone, gint64 instant);
/* As +08:00. */
void calendar_append_offset(GString *out, gint64 offset);

/* Whether the instant is in the years 1 to 9999 in some zone. Any other is rarely meant as a time.
 */
gboolean calendar_covers(gint64 instant);

/* The wall clock at an instant, as milliseconds since the wall clock showed 1970. */
gint64 calendar_wall(GTimeZone *zone, gint64 instant);
Civil calendar_civil(GTimeZone *zone, gint64 instant);

/* Whether the zone has another offset at the span's end than at its start. */
gboolean calendar_spans_change(GTimeZone *zone, Span span);

/* The least and greatest value of a part. The last day depends on the month in `civil`. */
int calendar_least(TimeUnit unit);
int calendar_greatest(const Civil *civil, TimeUnit unit);

/* The whole `unit` that `civil` names; finer parts are ignored. FALSE if there is no such time.
 * Where the clocks go back, the span covers both occurrences. */
gboolean calendar_span(GTimeZone *zone, const Civil *civil, TimeUnit unit, Span *span);

/* The whole `unit` around an instant. */
Span calendar_span_at(GTimeZone *zone, gint64 instant, TimeUnit unit);

/* yyyy-MM-dd HH:mm:ss.SSS, down to `unit`. The year before 0001 is -0001. */
void calendar_append(GString *out, const Civil *civil, TimeUnit unit);

/* To the second, and with the milliseconds and the nanoseconds after them if they are not zero. */
void calendar_append_wall(GString *out, GTimeZone *zone, gint64 instant, gint64 nanos);
/* The same, with the offset if the clock shows that time twice. */
void calendar_append_exact(GString *out, GTimeZone *zone, gint64 instant, gint64 nanos);
/* The same for an instant that the calendar covers, and else its number. */
void calendar_append_instant(GString *out, GTimeZone *zone, gint64 instant);
