#include "jobs/core/table_sample.h"

#include "jobs/core/key_sample.h"

gboolean context_need_rows(Context *context, SampleEffort effort G_GNUC_UNUSED, Sink *sink,
                           GError **error)
{
    if (context->sample)
        return TRUE;
    g_autoptr(GStringChunk) arena = g_string_chunk_new(4096);
    g_autoptr(GArray) keys = sample_table(context, arena, error);
    if (!keys || !context_need_regions(context, error))
        return FALSE;
    context->sample = row_sample_read(context->source, context->table, context->regions, keys,
                                      context->cancellable, error);
    if (context->sample && context->sample->problem)
        sink_finding(sink, FINDING_WARN, "partial-sample",
                     "only a part of the table was sampled: %s", context->sample->problem);
    return context->sample != NULL;
}
