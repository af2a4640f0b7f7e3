/* The other places where `why` looks for a query's rows. Each check reports what it finds. */
#pragma once

#include "jobs/commands/why/search.h"

#define WIDEST_ZONE_OFFSET (14 * G_TIME_SPAN_HOUR / 1000)

/* salt.c: under every other salt that the table has, and with no salt. */
gboolean why_other_salts(WhySearch *search, GError **error);
gboolean why_no_salt(WhySearch *search, GError **error);

/* first_field.c: under the other ways to write a phone's number. */
gboolean why_other_forms(WhySearch *search, GError **error);
/* Says so if nearly all the table's values have one length, and none has that of the query's. */
gboolean why_other_length(WhySearch *search, GError **error);

/* times.c: just before and after the query's period. */
gboolean why_other_times(WhySearch *search, GError **error);

/* mirror.c: calls that the other party's rows record, and this phone's do not. Without an index,
 * only the parties whom the phone calls in the months before and after can be checked. */
gboolean why_mirrors(WhySearch *search, GError **error);
