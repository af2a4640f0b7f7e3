/* The options that shape a made-up call log, for the jobs that make one. */
#pragma once

#include "keys/analysis/generator.h"
#include "net/jobs/request.h"

// clang-format off
#define TRAFFIC_OPTIONS \
    {"phones", 0, "N", "how many phones there are"}, \
    {"calls", 0, "N", "how many calls they make"}, \
    {"period", 0, "PERIOD", "when they make them"}, \
    {"seed", 0, "N", "the same seed gives the same calls (1)"}, \
    {"realistic", 0, NULL, "use real operators' prefixes in place of 120, so numbers may be somebody's"}, \
    {"heavy", 0, "PHONE", "a phone that takes part in many of the calls"}, \
    {"heavy-share", 0, "PERCENT", "in how many (10)"}
// clang-format on

/* `options` comes with the job's own `phones` and `calls`. Its texts live in `arena`. */
gboolean traffic_read(const Request *request, const char *usual_period, GTimeZone *zone,
                      GeneratorOptions *options, GStringChunk *arena, GError **error);
