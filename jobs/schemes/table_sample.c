#include "jobs/schemes/table_sample.h"

Sampler context_sampler(const Context *context)
{
    return sampler_new(context->source, context->table, context->regions, context->cancellable);
}

static gboolean is_good_enough(const RowSample *sample, SampleEffort effort)
{
    return sample && (sample->is_for_shares || effort == SAMPLE_FOR_TYPES);
}

static gboolean read_sample(Context *context, SampleEffort effort, GError **error)
{
    if (!context_need_regions(context, error))
        return FALSE;
    g_auto(Sampler) sampler = context_sampler(context);
    g_clear_pointer(&context->sample, row_sample_unref);
    context->sample = row_sample_read(&sampler, effort, error);
    return context->sample != NULL;
}

static void report_problem(const RowSample *sample, FindingLevel level, Sink *sink)
{
    if (sample->problem)
        sink_finding(sink, level, "partial-sample", "only a part of the table was sampled: %s",
                     sample->problem);
}

gboolean context_need_rows(Context *context, SampleEffort effort, Sink *sink, GError **error)
{
    if (is_good_enough(context->sample, effort))
        return TRUE;
    if (!read_sample(context, effort, error))
        return FALSE;
    report_problem(context->sample, FINDING_WARN, sink);
    return TRUE;
}

gboolean context_need_whole_sample(Context *context, Sink *sink, GError **error)
{
    gboolean is_kept =
        is_good_enough(context->sample, SAMPLE_FOR_SHARES) && !context->sample->problem;
    if (!is_kept && !read_sample(context, SAMPLE_FOR_SHARES, error))
        return FALSE;
    report_problem(context->sample, FINDING_REJECTED, sink);
    return TRUE;
}
