/* Named sets of options, in the file rowscope/profiles of the XDG config folder. */
#pragma once

#include "jobs/core/options/request.h"

/* If the request connects to @NAME, gives it that profile's options where it has none. */
gboolean profile_apply(Request *request, GError **error);
/* The same, from another file. */
gboolean profile_apply_from(const char *path, Request *request, GError **error);
