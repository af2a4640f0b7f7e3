#include "jobs/monitoring/load_samples.h"

#include "base/cancel.h"
#include "base/error.h"
#include "jobs/schemes/choose.h"

enum {
    SIZES_SECONDS = 3 /* to wait for sizes from a master whose address was not given */
};

gboolean sampling_start(Sampling *sampling, Context *context, GError **error)
{
    const SamplingOptions *options = OPTIONS_OF(context->request, SamplingOptions);
    *sampling = (Sampling){.context = context};
    if (!context_need_watch(context, error))
        return FALSE;
    if (options->delay > 0)
        watch_set_interval(context->watch, options->delay);
    sampling->wanted = context->source->live ? options->samples : 1;
    return TRUE;
}

gboolean sampling_next(Sampling *sampling, GError **error)
{
    const Context *context = sampling->context;
    if (sampling->taken == sampling->wanted)
        return FALSE;
    guint64 last = sampling->load ? sampling->load->serial : 0;
    Load *load = watch_await(context->watch, last, context->cancellable, error);
    if (!load)
        return FALSE;
    sampling_clear(sampling);
    sampling->load = load;
    sampling->taken++;
    return TRUE;
}

gboolean sampling_await_reads(const Context *context, Load **load, gboolean needed, Sink *sink,
                              GError **error)
{
    if ((*load)->reads_state != READS_SUSPECT && !(needed && (*load)->reads_state == READS_WAITING))
        return TRUE;
    sink_flush(sink);
    if (sink->progress)
        sink->progress(sink, NAN, "waiting for a second reading of bytes and read times");
    Load *later = *load;
    while (later && later->reads_state != READS_READY && !later->problem) {
        later = watch_await(context->watch, (*load)->serial, context->cancellable, error);
        if (later) {
            load_unref(*load);
            *load = later;
        }
    }
    sink_end_progress(sink);
    return later != NULL;
}

void sampling_clear(Sampling *sampling)
{
    g_clear_pointer(&sampling->load, load_unref);
}

Load *sampling_sizes(Context *context, Sink *sink)
{
    const char *metrics = context->request->metrics.url;
    gboolean is_off = g_strcmp0(metrics, METRICS_OFF) == 0;
    g_auto(ChildCancellable) briefly = child_cancellable_until(
        context->cancellable,
        seconds_from_now(metrics ? context->request->shared.timeout : SIZES_SECONDS));
    g_autoptr(Load) load = context_need_watch(context, NULL)
                               ? watch_await_any(context->watch, briefly.own, NULL)
                               : NULL;
    if (load && load->source)
        return g_steal_pointer(&load);
    if (!is_off && !g_cancellable_is_cancelled(context->cancellable))
        sink_finding(sink, FINDING_NOTE, "sizes", "sizes are unknown: %s",
                     load ? load->problem
                          : "the master did not answer in time; give its web address with "
                            "--metrics URL");
    return NULL;
}

gboolean sampling_need_figures(const Load *load, GError **error)
{
    return load->settled ||
           cluster_fail(error, ERROR_NO_METRICS, "no load figures: %s", load->problem);
}

gboolean sampling_find_scheme(Context *context, Sink *sink, GError **error)
{
    g_autoptr(GError) failure = NULL;
    if (context_need_fit(context, sink, &failure))
        return TRUE;
    if (failure->domain != CLUSTER_ERROR ||
        (error_is(failure, ERROR_MISFIT) && context->request->scheme.names.last))
        return call_succeeded(&failure, error);
    if (error_is(failure, ERROR_MISFIT)) {
        g_clear_pointer(&context->scheme, scheme_unref);
        sink_finding(sink, FINDING_NOTE, "no-scheme",
                     "no known scheme fits %s, so its keys are grouped by prefix; `detect --save` "
                     "finds its scheme",
                     context->table);
        return TRUE;
    }
    /* The figures are still useful when the gateway fails. */
    sink_finding(sink, FINDING_NOTE, "no-scheme", "%s", failure->message);
    return TRUE;
}
