/* The interface's main loop. */
#pragma once

#include "jobs/core/options/request.h"

/* Returns the exit code. `error` is set if the interface or the lesson that it was asked for could
 * not start. */
int loop_run(const Request *request, GError **error);
