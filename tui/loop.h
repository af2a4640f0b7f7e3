/* The interface's main loop. */
#pragma once

#include "net/jobs/request.h"

/* Returns the exit code. `error` is set if the interface could not start. */
int loop_run(const Request *request, GError **error);
