/* Checks of the value that the query gives for the key's first field. */
#pragma once

#include "jobs/commands/why/search.h"

/* Looks for a phone's rows under the other ways to write its number. */
gboolean why_other_spellings(WhySearch *search, GError **error);
/* Says so if nearly all the table's values have one length, and none has that of the query's. */
gboolean why_other_length(WhySearch *search, GError **error);
