/* The files that a request names, found from the declarations of its job and its options. */
#pragma once

#include "jobs/core/job.h"

/* Adds them to base/used_files.h, and so refuses an output that is also an input or another output.
 * Call it before the job runs. */
gboolean named_files_add(const Request *request, GError **error);
