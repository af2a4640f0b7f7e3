/* The options --written and --zone, which choose cells by their timestamps. */
#pragma once

#include "base/calendar.h"
#include "jobs/core/sink.h"

/* They fill the members `written` and `zone`. */
/* clang-format off */
#define WRITTEN_OPTIONS(Struct) \
    {"written", 0, "PERIOD", "read only cells written in this period, such as 2019-02, 03:10..03:40, or 2h for the last two hours", \
     TEXT_IN(Struct, written)}, \
    {"zone", 0, "ZONE", "the time zone of --written and of timestamps (default: this machine's)", \
     TEXT_IN(Struct, zone)}
/* clang-format on */

/* Says how the period was read. */
void written_say(Span period, GTimeZone *zone, Sink *sink);
