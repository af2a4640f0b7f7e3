/* A time on the clock of the person who asks, such as when a cell was written. Unlike a time in a
 * key, it is read in the machine's zone, and may be given relative to now. */
#pragma once

#include "base/calendar.h"

/* Reads a number with s, m, h or d, as milliseconds. FALSE if the text is no such thing. */
gboolean clock_time_duration(const char *text, gint64 *milliseconds);

/* Reads one of these, or two with ".." between them, of which either may be left out:
 *
 *     2019-02, today         a period, as in a query
 *     2019-02-13T12:00Z      the same in another zone; also with +08:00
 *     03:10                  the latest such time; at the end of a range, the first after its start
 *     2h                     alone, the last two hours; in a range, two hours ago
 *
 * `now` and the result are in epoch milliseconds, and never negative. Where one moment is wanted,
 * it is `span->first`. */
gboolean clock_time_parse(const char *text, GTimeZone *zone, gint64 now, Span *span,
                          GError **error);
