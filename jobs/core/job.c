#include "jobs/core/job.h"

#include "base/error.h"

Request *job_request(const Job *job)
{
    Request *request = request_new(job ? job->options : NULL);
    request->job = job;
    return request;
}

gboolean job_takes(const Job *job, const char *option)
{
    return option_named(job->options, option) != NULL;
}

gboolean job_offers(const Job *job, const Option *option)
{
    return !job || !option->topic || (job->topics & option->topic) != 0;
}

JobStatus job_status_of(const GError *error)
{
    if (error_is_cancel(error))
        return JOB_CANCELLED;
    if (error->domain == USER_ERROR)
        return JOB_BAD_INPUT;
    return error_is(error, ERROR_MISFIT) ? JOB_MISFIT : JOB_FAILED;
}

static gboolean check_arguments(const Request *request, GError **error)
{
    const Job *job = request->job;
    const char *first = request_arguments(request)[0];
    if (!job->arguments)
        return !first ||
               user_fail(error, "%s takes no arguments, but was given '%s'", job->name, first);
    return first || job->arguments_optional ||
           user_fail(error, "%s needs %s, as in: rowscope %s %s", job->name, job->arguments,
                     job->name, job->examples[0].words);
}

static gboolean check_one_file(const Request *request, GError **error)
{
    const char *const *paths = request_arguments(request);
    return request->job->argument_kind != WORD_PATH || !paths[1] ||
           user_fail(error, "%s takes one file", request->job->name);
}

static JobStatus run_checked(Context *context, Sink *sink, GError **error)
{
    const Request *request = context->request;
    GError *failure = NULL;
    if (!check_arguments(request, &failure) || !context_check_options(context, &failure) ||
        !check_one_file(request, &failure) || !request->job->run(context, sink, &failure)) {
        JobStatus status = job_status_of(failure);
        g_propagate_error(error, failure);
        return status != JOB_CANCELLED && sink->row_count && !sink->only_reported ? JOB_PARTIAL
                                                                                  : status;
    }
    if (sink->worst == FINDING_REJECTED)
        return JOB_PARTIAL;
    gboolean is_empty =
        sink->row_count == 0 && !request->job->runs_until_stopped && !request->job->lists_faults;
    return sink->worst == FINDING_FAIL || is_empty ? JOB_NOTHING : JOB_DONE;
}

JobStatus job_run(Context *context, Sink *sink, GError **error)
{
    const SharedOptions *shared = &context->request->shared;
    if (!shared->verbose)
        sink_hold_notes(sink);
    JobStatus status = run_checked(context, sink, error);
    gboolean is_stopped = status == JOB_BAD_INPUT || status == JOB_CANCELLED;
    /* An error follows, or the note that says what was written to --output. */
    sink->has_spoken |= is_stopped || shared->output;
    sink_release_notes(sink, status != JOB_DONE && !is_stopped);
    return status;
}
