/* What a command line can ask for besides a command: the interface, and the help. */
#pragma once

#include "jobs/core/job.h"

typedef struct {
    gboolean mouse;
} InterfaceOptions;

/* In place of a command's own. */
extern const Option INTERFACE_OPTIONS[];

/* `help` is read and completed as a job is, but it has nothing to run. */
extern const Job HELP_JOB;
/* JOBS and then HELP_JOB, ending with NULL. */
extern const Job *const JOBS_AND_HELP[];
