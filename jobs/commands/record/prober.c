#include "jobs/commands/record/prober.h"

#include "base/cancel.h"
#include "base/error.h"
#include "base/escape.h"
#include "jobs/probe/collect.h"
#include "jobs/probe/probe.h"
#include "jobs/schemes/choose.h"

enum {
    REST_SECONDS = 300
};

typedef struct {
    Scheme *scheme;
    Fit fit;
} KnownScheme;

/* While its thread runs, only that thread uses it, except for `incident` and `ended`. */
typedef struct {
    Incident *incident;
    GCancellable *ended;
    Context context;
    Load *load;
    guint place;
    Measure measure;
    ProbeReport *report;
} Run;

struct Prober {
    const Context *context;
    ChildCancellable stop;
    GHashTable *schemes; /* table -> KnownScheme */
    GHashTable *resting; /* a region's name -> the monotonic time until which it is not probed */
    GThread *thread;     /* NULL if no probe is running */
    Run run;
};

static void known_scheme_free(gpointer data)
{
    scheme_unref(((KnownScheme *)data)->scheme);
    g_free(data);
}

static void remember_scheme(Prober *prober, const Context *context)
{
    if (!context->table || !context->scheme || context->fit.verdict <= FIT_UNTESTED)
        return;
    KnownScheme known = {scheme_ref(context->scheme), context->fit};
    g_hash_table_insert(prober->schemes, g_strdup(context->table), g_memdup2(&known, sizeof known));
}

Prober *prober_new(const Context *context)
{
    Prober *prober = g_new(Prober, 1);
    *prober = (Prober){
        .context = context,
        .stop = child_cancellable_new(context->cancellable),
        .schemes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, known_scheme_free),
        .resting = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    remember_scheme(prober, context);
    return prober;
}

void prober_free(Prober *prober)
{
    g_cancellable_cancel(prober->stop.own);
    if (prober->thread) {
        ProbeResult unused = prober_collect(prober);
        probe_result_clear(&unused);
    }
    child_cancellable_clear(&prober->stop);
    g_hash_table_unref(prober->schemes);
    g_hash_table_unref(prober->resting);
    g_free(prober);
}

/* The recording keeps the reason, for whoever asks later why no cause is named. */
static ProbeReport *report_failure(const Probe *probe, const GError *failure)
{
    g_autofree char *reason = escape(bytes_of(failure->message), ESCAPE_MESSAGE);
    ProbeReport *report = probe_begin_report(probe);
    probe_report_set(report, REPORT_EVIDENCE, "no keys");
    probe_report_set(report, REPORT_CAUSE, CAUSE_INCONCLUSIVE);
    probe_report_set(report, REPORT_MEANING, "The probe failed: %s.", reason);
    probe_report_set(report, REPORT_NEXT, "Run `probe` while the region is busy.");
    return report;
}

static gpointer work(gpointer data)
{
    Run *run = data;
    Context *context = &run->context;
    g_autoptr(GError) misfit = NULL;
    g_autoptr(GError) failure = NULL;
    /* Without a scheme, keys are grouped by prefix. */
    if (!context_need_fit(context, &(Sink){0}, &misfit))
        g_clear_pointer(&context->scheme, scheme_unref);
    Probe probe = probe_for(context, run->load, run->place, run->measure);
    run->report = probe_run(&probe, &failure);
    if (!run->report && !error_is_cancel(failure))
        run->report = report_failure(&probe, failure);
    g_cancellable_cancel(run->ended);
    return NULL;
}

static gboolean has_rested(gpointer name G_GNUC_UNUSED, gpointer until, gpointer data G_GNUC_UNUSED)
{
    return *(const gint64 *)until <= g_get_monotonic_time();
}

gboolean prober_is_running(const Prober *prober, const Incident *incident)
{
    return prober->thread && prober->run.incident == incident;
}

gboolean prober_is_due(const Prober *prober, const Incident *incident)
{
    return incident->kind == INCIDENT_HOT_REGION &&
           (!incident->cause || g_str_equal(incident->cause, CAUSE_INCONCLUSIVE)) &&
           !g_hash_table_contains(prober->resting, incident->region_name);
}

static void start(Prober *prober, Load *load, Incident *incident)
{
    const KnownScheme *known = g_hash_table_lookup(prober->schemes, incident->table);
    gint64 until = seconds_from_now(REST_SECONDS);
    g_hash_table_insert(prober->resting, g_strdup(incident->region_name),
                        g_memdup2(&until, sizeof until));
    prober->run = (Run){
        .incident = incident_ref(incident),
        .ended = g_cancellable_new(),
        .context = {.request = prober->context->request,
                    .cancellable = g_object_ref(prober->stop.own),
                    .source = source_ref(prober->context->source),
                    .table = g_strdup(incident->table),
                    .scheme = known ? scheme_ref(known->scheme) : NULL,
                    .fit = known ? known->fit : (Fit){0}},
        .load = load_ref(load),
        .place = (guint)topology_find(load->topology, incident->region_name),
        .measure = incident->measure,
    };
    prober->thread = g_thread_new("probe", work, &prober->run);
}

void prober_offer(Prober *prober, Load *load, const GPtrArray *incidents)
{
    Incident *hottest = NULL;
    g_hash_table_foreach_remove(prober->resting, has_rested, NULL);
    for (guint i = 0; !prober->thread && i < incidents->len; i++) {
        Incident *incident = incidents->pdata[i];
        if (prober_is_due(prober, incident) && (!hottest || incident_is_worse(incident, hottest)))
            hottest = incident;
    }
    if (hottest)
        start(prober, load, hottest);
}

GCancellable *prober_end_signal(const Prober *prober)
{
    return prober->thread ? prober->run.ended : NULL;
}

ProbeResult prober_collect(Prober *prober)
{
    Run *run = &prober->run;
    g_thread_join(g_steal_pointer(&prober->thread));
    remember_scheme(prober, &run->context);
    ProbeResult result = {run->incident, run->report, g_steal_pointer(&run->context.scheme),
                          run->context.fit};
    context_clear(&run->context);
    g_object_unref(run->ended);
    load_unref(run->load);
    return result;
}

void probe_result_clear(ProbeResult *result)
{
    g_clear_pointer(&result->incident, incident_unref);
    g_clear_pointer(&result->report, probe_report_unref);
    g_clear_pointer(&result->scheme, scheme_unref);
}
