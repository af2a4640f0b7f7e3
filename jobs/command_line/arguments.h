/* From the words of a command line to a request. */
#pragma once

#include "jobs/core/job.h"

/* `words` leaves out the program's name. If they name no command, the request has no job and its
 * arguments are the interface's. For `help`, --help is set. The caller owns the request. */
Request *arguments_parse(const char *const *words, GError **error);
