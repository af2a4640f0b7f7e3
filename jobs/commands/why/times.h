/* Looks for the query's rows just before and after its period. */
#pragma once

#include "jobs/commands/why/search.h"

#define WIDEST_ZONE_OFFSET (14 * G_TIME_SPAN_HOUR / 1000)

gboolean why_other_times(WhySearch *search, GError **error);
