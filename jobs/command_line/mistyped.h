/* What a person may have meant by a word that is not a command or an option. */
#pragma once

#include "jobs/core/job.h"

/* The one of `known` that is most like `word`, or NULL if none is like it. */
const char *mistyped_nearest(const char *word, const char *const *known);

/* The command that is most like `word`, or NULL. */
const char *mistyped_command(const char *word);

/* The option of the request that is most like `word`, which may begin with dashes; or NULL. */
const char *mistyped_option(const Request *request, const char *word);

/* Says that `word` is not a command, and which one may have been meant. `other_kind`, such as
 * "host", is what else it was taken for and is not; it may be NULL. Returns FALSE. */
gboolean mistyped_fail(const char *word, const char *other_kind, GError **error);

/* Whether the word cannot be a command, but only something to connect to. */
gboolean mistyped_is_target(const char *word);
