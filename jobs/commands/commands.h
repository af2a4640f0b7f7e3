/* The table of commands. To add one:
 *
 * 1. Write a file with a `const Job NAME_JOB`; tables.c is a short one. List it below. The help,
 *    `:`, the man page and the completions then have it.
 * 2. Declare each option with the member that it fills, as in FLAG_IN(Options, name), and read them
 *    with OPTIONS_OF. One that names a file is a PATH_IN, with `.is_output` if it is written.
 * 3. Add its row to docs/commands.md, and a routine use to tests/cli/test_notes.py. If it prints
 *    keys or fields, add it to WRITERS in tests/cli/test_own_output.py. If it writes to a table,
 *    add it in tests/cli/test_help.py. */
#pragma once

#include "jobs/core/job.h"

/* Every job, in the order of the help. Each is defined in the file of its name. */
/* clang-format off */
#define EACH_JOB(X) \
    X(TABLES_JOB) \
    X(DESCRIBE_JOB) \
    X(REGIONS_JOB) \
    X(LOOKUP_JOB) \
    X(SCAN_JOB) \
    X(GET_JOB) \
    X(COUNT_JOB) \
    X(BILL_JOB) \
    X(RANK_JOB) \
    X(WHY_JOB) \
    X(DETECT_JOB) \
    X(TOP_JOB) \
    X(PROBE_JOB) \
    X(SNAPSHOT_JOB) \
    X(RECORD_JOB) \
    X(INCIDENTS_JOB) \
    X(HISTORY_JOB) \
    X(REPORT_JOB) \
    X(REVIEW_JOB) \
    X(DESIGN_JOB) \
    X(CODE_JOB) \
    X(COPY_JOB) \
    X(DIFF_JOB) \
    X(HEALTH_JOB) \
    X(DOCTOR_JOB) \
    X(CREATE_JOB) \
    X(SPLITS_JOB) \
    X(GENERATE_JOB) \
    X(LOAD_JOB) \
    X(INDEX_JOB) \
    X(LEARN_JOB) \
    X(KEY_JOB) \
    X(DECODE_JOB) \
    X(PLAN_JOB) \
    X(SCHEMES_JOB)
/* clang-format on */

#define DECLARE_JOB(job) extern const Job job;
EACH_JOB(DECLARE_JOB)

/* The same, ending with NULL. */
extern const Job *const JOBS[];

/* NULL if there is none. */
const Job *job_named(const char *name);
