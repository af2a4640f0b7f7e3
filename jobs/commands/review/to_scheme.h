/* `review --to-scheme`: judges a new key on the records of the present one. */
#pragma once

#include "jobs/commands/review/files.h"
#include "jobs/core/context.h"

/* `reads` are the values of --read, or NULL. The file has no path if there is no --log. The
 * findings go to its sink. */
gboolean review_to_scheme(Context *context, const char *name, const char *const *reads,
                          ReviewFile *file, GError **error);
