/* Time cut into steps. Steps of days, or of several hours that divide a day, follow the wall clock:
 * where summer time begins or ends, one of them is shorter or longer. All others are equal. */
#pragma once

#include "base/calendar.h"

typedef struct {
    GTimeZone *zone; /* borrowed; NULL if the steps are equal */
    gint64 origin;   /* the start of step 0: on the zone's wall clock, or else an instant */
    gint64 length;
} Steps;

/* Step 0 begins at `first`. */
Steps steps_from(GTimeZone *zone, gint64 first, gint64 length);
/* Step 0 begins at the last round time, such as midnight, at or before `time`. A NULL zone is UTC.
 */
Steps steps_round(GTimeZone *zone, gint64 time, gint64 length);

gint64 steps_start(const Steps *steps, gint64 index);
/* The step that holds `time`, which must not be before step 0. */
gint64 steps_index(const Steps *steps, gint64 time);
