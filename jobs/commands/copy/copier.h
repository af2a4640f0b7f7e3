/* Reads the chosen rows, and writes each to the other table or rejects it. */
#pragma once

#include "jobs/commands/copy/rejects.h"
#include "jobs/commands/copy/resume.h"
#include "jobs/copying/progress.h"

/* All of it is borrowed. */
typedef struct {
    const TablePair *pair;
    const Selection *selection;
    Progress *progress;
    const Rejects *rejects;
    Resume *resume;
    gboolean target_is_empty; /* and no other copy is writing to it */
} CopyParts;

/* Goes on from `point`, whose counts it adds to, after a failure too. */
gboolean copier_run(const CopyParts *parts, ResumePoint *point, GError **error);
