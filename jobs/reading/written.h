/* The options --written and --zone, which choose cells by their timestamps. */
#pragma once

#include "base/calendar.h"
#include "jobs/core/sink.h"

/* They fill the members `written` and `zone`. */
/* clang-format off */
#define WRITTEN_OPTIONS(Struct) \
    {"written", 0, "PERIOD", "only cells written then, such as 2h, 03:10..03:40 or 2019-02", \
     TEXT_IN(Struct, written)}, \
    {"zone", 0, "ZONE", "in which those times are read and shown (this machine's)", \
     TEXT_IN(Struct, zone)}
/* clang-format on */

/* Says how the period was read. */
void written_say(Span period, GTimeZone *zone, Sink *sink);
