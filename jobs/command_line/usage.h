/* The help, made from the tables of jobs and options. */
#pragma once

#include "jobs/core/job.h"

/* What `rowscope` alone prints. It fits a screen of 24 lines and 80 columns. */
extern const char USAGE_WELCOME[];

/* The help that `help` or --help asks for. The caller frees the text. */
char *usage_text(const Request *request, GError **error);

/* The words that may follow `help`. The caller owns them. */
GStrv usage_subjects(void);

/* The heading of a group of commands. */
const char *usage_group_title(JobGroup group);
