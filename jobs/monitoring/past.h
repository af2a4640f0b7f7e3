/* For jobs that read a recording: the options --at and --zone, and the moment that they name. */
#pragma once

#include "jobs/core/context.h"

typedef struct {
    const char *at, *zone;
} PastOptions;

/* clang-format off */
#define ZONE_OPTION \
    {"zone", 0, "ZONE", "the time zone of the times that you type and see (default: this machine's)", \
     TEXT_IN(PastOptions, zone)}
#define AT_OPTIONS \
    {"at", 0, "TIME", "show this moment of a recording, such as 03:10, or 2h for two hours ago", \
     TEXT_IN(PastOptions, at)}, \
    ZONE_OPTION
/* clang-format on */

/* The zone of --zone, or the machine's. The caller owns a reference. */
GTimeZone *past_zone(const Context *context, GError **error);
/* A clock time in that zone, or epoch milliseconds as JSON Lines gives them. A time of day that is
 * after the end of a recording stands for the last such time before `recording_end`. */
gboolean past_parse_time(const char *text, GTimeZone *zone, gint64 recording_end, Span *span,
                         GError **error);
/* The same with no recording. A period with an open end stops now. */
gboolean past_parse_period(const char *text, GTimeZone *zone, Span *span, GError **error);
/* Fails if the period, which was typed as `text`, is wholly outside the recording. */
gboolean past_check_within(const char *text, Span period, const Timeline *timeline, GTimeZone *zone,
                           GError **error);
/* To the second, with the offset if the clock shows that time twice. The caller frees it. */
char *past_format_time(GTimeZone *zone, gint64 time);
/* "2019-02-13 03:10:00 to 03:40:00", with the second date if it differs. The caller frees it. */
char *past_format_period(GTimeZone *zone, gint64 began, gint64 ended);

/* Opens the source, and fails unless it is a recording. `what` is the command or the option that
 * needs one. If --table was given, the context gets its table. */
gboolean past_need_recording(Context *context, const char *what, GError **error);

/* What the recording holds for the period that `text` names, or with NULL for all of it. The caller
 * owns the timeline. */
Timeline *past_read_timeline(const Context *context, const char *text, Span *period,
                             GError **error);

/* The first moment with figures in the period that `text` names; its first moment if it has
 * none; or with NULL, the latest sample. It fails if the period is outside the recording. The
 * caller owns the result. */
PastMoment *past_read_moment(const Context *context, const char *text, GError **error);

/* With a recording, makes the context's watch and regions those of the moment of --at, or else of
 * the latest sample, and says which that is. `*past` is then set unless the context had a watch
 * already; the caller owns it. With another source, it only refuses --at. */
gboolean past_go_to_moment(Context *context, Sink *sink, PastMoment **past, GError **error);
