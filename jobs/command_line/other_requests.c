#include "jobs/command_line/other_requests.h"

#include "jobs/commands/commands.h"
#include "jobs/monitoring/past.h"

const Option INTERFACE_OPTIONS[] = {
    {"mouse", 0, NULL, "scroll with the mouse wheel, and select with a click",
     FLAG_IN(InterfaceOptions, mouse)},
    AT_OPTIONS,
    {0},
};

const Job HELP_JOB = {
    .name = "help",
    .arguments = "[COMMAND-OR-TOPIC]",
    .argument_kind = WORD_HELP_SUBJECT,
    .summary = "list the commands, or explain one command or topic",
};

#define ADDRESS_OF(job) &(job),
const Job *const JOBS_AND_HELP[] = {EACH_JOB(ADDRESS_OF) ADDRESS_OF(HELP_JOB) NULL};
