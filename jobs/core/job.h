/* A question put to a source through a scheme. It returns data, never text, so the command line
 * and the interface can each show any job. */
#pragma once

#include "jobs/core/context.h"

/* What a person wants to do. The help lists the commands by this. */
typedef enum {
    GROUP_LOOK,
    GROUP_HOT,
    GROUP_CHANGE_KEY,
    GROUP_CHECK,
    GROUP_FILL,
    GROUP_LEARN,
    GROUP_COUNT,
} JobGroup;

/* It runs on the demo, or with no cluster. */
typedef struct {
    const char *shows;
    const char *words;  /* those after the job's name */
    const char *before; /* the words of a command that makes its input; may be NULL */
} JobExample;

enum {
    MAX_EXAMPLES = 3
};

struct Job {
    const char *name;
    const char *arguments; /* for the help; NULL if it takes none */
    WordKind argument_kind;
    gboolean reads_argument; /* without this, a WORD_PATH is a file that it writes */
    gboolean arguments_optional;
    JobGroup group;
    const char *summary;
    const char *details;               /* whole sentences for its help; may be NULL */
    JobExample examples[MAX_EXAMPLES]; /* two or three */
    const Option *options;             /* beyond those that every job takes; may be NULL */
    guint topics; /* of OptionTopic: the options of every job that this one uses */
    const JobColumn *columns;
    const char *noun;        /* what each line of its answer is; "row" if NULL */
    gboolean reports;        /* its one row tells what it did, and so is whole even if it failed */
    gboolean prefers_csv;    /* its answer is a file for `load` */
    gboolean never_connects; /* its help leaves out the connection options */
    gboolean lists_faults;   /* no rows is a success */
    gboolean runs_until_stopped; /* SIGTERM ends it as Ctrl-C does, and no rows is a success */
    gboolean (*run)(Context *context, Sink *sink, GError **error);
};

/* A request for this job, or with NULL for none. The caller owns it. */
Request *job_request(const Job *job);

/* Whether it has this option of its own. */
gboolean job_takes(const Job *job, const char *option);

/* Whether its help lists this option, which it accepts. The interface, which is NULL, lists all. */
gboolean job_offers(const Job *job, const Option *option);

/* How a job ended. The numbers are the program's exit codes. */
typedef enum {
    JOB_DONE = 0,
    JOB_NOTHING = 1, /* complete and empty, or a check failed */
    JOB_BAD_INPUT = 2,
    JOB_FAILED = 3,
    JOB_PARTIAL = 4,
    JOB_MISFIT = 5,
    JOB_CANCELLED = 130,
} JobStatus;

/* Runs the job of the context's request. `error` is set whenever it stopped short. */
JobStatus job_run(Context *context, Sink *sink, GError **error);

/* The status for an error that came before any row. */
JobStatus job_status_of(const GError *error);
