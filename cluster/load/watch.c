#include "cluster/load/watch.h"

#include "base/cancel.h"
#include "base/error.h"
#include "base/lock.h"
#include "cluster/load/past.h"
#include "cluster/load/read_watch.h"
#include "cluster/load/region_refresh.h"
#include "cluster/load/tracker.h"
#include "cluster/load/verdict.h"

enum {
    SHORT_PERIOD = 400, /* milliseconds between fetches until there are rates */
    RETRY_PERIOD = 3000,
    PROBES_KEPT = 32,
};

struct Watch {
    Source *source;
    char *table;
    char *metrics;
    double timeout;
    GCancellable *stop;
    GThread *thread;
    ReadWatch *reads;

    GMutex lock; /* guards all below */
    GCond changed;
    gint64 interval;
    gboolean drops_history;
    Load *latest;
    GError *failure; /* why there is no topology */
    GPtrArray *probes;
};

/* What only the watch's thread touches. */
typedef struct {
    RegionRefresh refresh;
    const Topology *tracked;
    Tracker *tracker;
    Meter *meter; /* NULL if there are no load figures, or they are turned off */
} Sampler;

static Measurement *take_measurement(const Watch *watch, const Sampler *sampler, GError **error)
{
    Meter *meter = sampler->meter;
    if (!watch->source->live) {
        cluster_fail(error, ERROR_NO_METRICS, "%s has none", watch->source->label);
        return NULL;
    }
    if (!meter) {
        cluster_fail(error, ERROR_NO_METRICS,
                     "they are turned off; give the master's web address with --metrics URL");
        return NULL;
    }
    meter->topology = sampler->refresh.topology;
    Measurement *measurement = meter->read(meter, watch->stop, error);
    if (meter->is_new)
        tracker_restart(sampler->tracker);
    return measurement;
}

static Load *take_sample(const Watch *watch, Sampler *sampler, GError **error)
{
    if (!region_refresh_update(&sampler->refresh, NULL, watch->stop, error))
        return NULL;
    g_autoptr(GError) failure = NULL;
    g_autoptr(Measurement) measurement = take_measurement(watch, sampler, &failure);
    /* A gateway that is too slow to list regions must not delay the figures. */
    g_auto(ChildCancellable) briefly =
        child_cancellable_until(watch->stop, seconds_from_now(MIN(watch->timeout, 5)));
    g_autoptr(GError) refresh_failure = NULL;
    region_refresh_update(&sampler->refresh, measurement, briefly.own, &refresh_failure);
    if (!failure && region_refresh_is_table_gone(refresh_failure))
        failure = g_steal_pointer(&refresh_failure);
    if (sampler->tracked != sampler->refresh.topology)
        tracker_set_topology(sampler->tracker, sampler->refresh.topology);
    sampler->tracked = sampler->refresh.topology;

    Load *load = tracker_update(sampler->tracker, measurement);
    load->source = load_keep(load, sampler->meter ? sampler->meter->label : NULL);
    load->problem = load_keep(load, failure ? failure->message : NULL);
    read_watch_fill(watch->reads, load);
    load_judge(load);
    read_watch_follow(watch->reads, load);
    return load;
}

/* Takes ownership of the load and the failure. One of them is NULL. */
static void publish(Watch *watch, Load *load, GError *failure)
{
    LOCK_FOR_SCOPE(&watch->lock);
    g_clear_error(&watch->failure);
    watch->failure = failure;
    if (failure) {
        g_autoptr(Topology) nothing = topology_new();
        g_autoptr(Sample) sample = sample_new(calendar_now(), nothing);
        load = load_new(sample);
        load->problem = load_keep(load, failure->message);
        load_judge(load);
    }
    load->serial = watch->latest ? watch->latest->serial + 1 : 1;
    g_clear_pointer(&watch->latest, load_unref);
    watch->latest = load;
    g_cond_broadcast(&watch->changed);
    g_main_context_wakeup(NULL);
}

static gint64 pause_length(const Watch *watch, const Meter *meter)
{
    if (!meter || !meter->label || watch->failure)
        return RETRY_PERIOD;
    gint64 shortest = meter->is_periodic ? meter->period : SHORT_PERIOD;
    if (!watch->latest->settled && !watch->latest->problem)
        return shortest;
    return MAX(watch->interval ? watch->interval : meter->period, shortest);
}

static gpointer work(gpointer data)
{
    Watch *watch = data;
    Source *source = watch->source;
    const MeterOptions options = {watch->table, watch->metrics, .timeout = watch->timeout};
    g_autoptr(Meter) meter = source->live ? source->live->open_meter(source, &options) : NULL;
    Sampler sampler = {.refresh = {.source = source, .table = watch->table},
                       .tracker = tracker_new(source->own_reads),
                       .meter = meter};
    while (!g_cancellable_is_cancelled(watch->stop)) {
        gint64 began = monotonic_ms();
        GError *failure = NULL;
        Load *load = take_sample(watch, &sampler, &failure);
        publish(watch, load, failure);
        if (load && !meter)
            break;
        /* Wait longer after a slow fetch. A periodic source's period starts when it answers. */
        gint64 took = monotonic_ms() - began;

        gint64 from = began + (meter && meter->is_periodic ? took : 0);
        LOCK_FOR_SCOPE(&watch->lock);
        if (watch->drops_history)
            tracker_forget_history(sampler.tracker);
        while (!g_cancellable_is_cancelled(watch->stop) &&
               g_cond_wait_until(
                   &watch->changed, &watch->lock,
                   MAX(from + pause_length(watch, meter), began + took + MIN(took, RETRY_PERIOD)) *
                       1000))
            continue;
    }

    tracker_free(sampler.tracker);
    region_refresh_clear(&sampler.refresh);
    return NULL;
}

Watch *watch_start(Source *source, const MeterOptions *options)
{
    const PastMoment *saved = source->past ? source->past->latest : NULL;
    Watch *watch = g_atomic_rc_box_new(Watch);
    *watch = (Watch){.source = source_ref(source),
                     .table = g_strdup(options->table),
                     .metrics = g_strdup(options->metrics),
                     .timeout = options->timeout,
                     .stop = g_cancellable_new(),
                     .reads = read_watch_new(source, options),
                     .probes = probe_reports_new(saved ? saved->probes : NULL)};
    g_mutex_init(&watch->lock);
    g_cond_init(&watch->changed);
    if (saved)
        watch->latest = load_ref(saved->load);
    else
        watch->thread = g_thread_new("watch", work, watch);
    return watch;
}

Watch *watch_ref(Watch *watch)
{
    return g_atomic_rc_box_acquire(watch);
}

static void wake(GCancellable *cancellable G_GNUC_UNUSED, Watch *watch)
{
    LOCK_FOR_SCOPE(&watch->lock);
    g_cond_broadcast(&watch->changed);
}

static void clear(gpointer data)
{
    Watch *watch = data;
    g_cancellable_cancel(watch->stop);
    wake(NULL, watch);
    g_clear_pointer(&watch->thread, g_thread_join);
    read_watch_free(watch->reads);
    g_clear_pointer(&watch->latest, load_unref);
    g_clear_error(&watch->failure);
    g_ptr_array_unref(watch->probes);
    g_cond_clear(&watch->changed);
    g_mutex_clear(&watch->lock);
    g_object_unref(watch->stop);
    g_free(watch->metrics);
    g_free(watch->table);
    source_unref(watch->source);
}

void watch_unref(Watch *watch)
{
    g_atomic_rc_box_release_full(watch, clear);
}

const char *watch_table(const Watch *watch)
{
    return watch->table;
}

void watch_set_interval(Watch *watch, double seconds)
{
    LOCK_FOR_SCOPE(&watch->lock);
    watch->interval = (gint64)(seconds * 1000);
    g_cond_broadcast(&watch->changed);
}

void watch_drop_history(Watch *watch)
{
    LOCK_FOR_SCOPE(&watch->lock);
    watch->drops_history = TRUE;
}

void watch_show(Watch *watch, Load *load, const GPtrArray *probes)
{
    LOCK_FOR_SCOPE(&watch->lock);
    load_ref(load);
    g_clear_pointer(&watch->latest, load_unref);
    watch->latest = load;
    g_ptr_array_unref(watch->probes);
    watch->probes = probe_reports_new(probes);
}

Load *watch_latest(Watch *watch)
{
    read_watch_want(watch->reads);
    LOCK_FOR_SCOPE(&watch->lock);
    return watch->latest ? load_ref(watch->latest) : NULL;
}

static gboolean has_answer(const Watch *watch, guint64 after, gboolean needs_rates)
{
    const Load *load = watch->latest;
    return load && (load->serial > after || !load->source || !watch->thread) &&
           (load->settled || load->problem || !needs_rates);
}

static Load *await(Watch *watch, guint64 after, gboolean needs_rates, GCancellable *cancellable,
                   GError **error)
{
    gulong handler =
        cancellable ? g_cancellable_connect(cancellable, G_CALLBACK(wake), watch, NULL) : 0;
    Load *load = NULL;
    g_mutex_lock(&watch->lock);
    while (!has_answer(watch, after, needs_rates) && !g_cancellable_is_cancelled(cancellable))
        g_cond_wait(&watch->changed, &watch->lock);
    if (g_cancellable_set_error_if_cancelled(cancellable, error))
        load = NULL;
    else if (watch->failure)
        g_propagate_error(error, g_error_copy(watch->failure));
    else
        load = load_ref(watch->latest);
    g_mutex_unlock(&watch->lock);
    g_cancellable_disconnect(cancellable, handler);
    return load;
}

Load *watch_await(Watch *watch, guint64 after, GCancellable *cancellable, GError **error)
{
    read_watch_want(watch->reads);
    return await(watch, after, TRUE, cancellable, error);
}

Load *watch_await_any(Watch *watch, GCancellable *cancellable, GError **error)
{
    return await(watch, 0, FALSE, cancellable, error);
}

void watch_add_probe(Watch *watch, ProbeReport *report)
{
    LOCK_FOR_SCOPE(&watch->lock);
    g_ptr_array_add(watch->probes, probe_report_ref(report));
    if (watch->probes->len > PROBES_KEPT)
        g_ptr_array_remove_index(watch->probes, 0);
}

GPtrArray *watch_probes(Watch *watch)
{
    LOCK_FOR_SCOPE(&watch->lock);
    return probe_reports_new(watch->probes);
}
