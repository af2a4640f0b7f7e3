/* Finds a context's scheme, and checks it against the table. */
#pragma once

#include "jobs/core/context.h"

/* The scheme that was named; else those that are remembered for the table; else its writer's; else
 * the built-in one that fits the table; else, offline, the default, with a note that it is assumed.
 */
gboolean context_need_scheme(Context *context, Sink *sink, GError **error);

/* For a quick answer, before the call above. It takes the scheme that was chosen for the table in
 * the last minutes, if the table's first and last keys still fit it. FALSE only if the table cannot
 * be opened. */
gboolean context_try_recent_scheme(Context *context, Sink *sink, GError **error);

/* As context_need_scheme, without looking at any keys, for a table that has none. */
gboolean context_assume_scheme(Context *context, Sink *sink, GError **error);

/* A built-in scheme, a file or a remembered scheme, with the request's --set. The caller owns a
 * reference. */
Scheme *context_read_scheme(const Context *context, const char *name, GError **error);
/* The same for --to-scheme. It gets --set only if -s names it too; otherwise a copy would not have
 * the keys that `code` gives for it. */
Scheme *context_read_new_scheme(const Context *context, const char *name, GError **error);

/* With the table and the scheme. A scheme that does not fit is ERROR_MISFIT. */
gboolean context_need_fit(Context *context, Sink *sink, GError **error);
