#include "base/cancel.h"
#include "base/error.h"
#include "base/format.h"
#include "jobs/commands/record/hook.h"
#include "jobs/commands/record/prober.h"
#include "jobs/core/job.h"
#include "jobs/monitoring/incident_rows.h"
#include "jobs/monitoring/load_samples.h"
#include "jobs/monitoring/past.h"
#include "jobs/output/emit.h"
#include "jobs/schemes/choose.h"
#include "keys/query/clock_time.h"
#include "offline/recording/clock.h"
#include "offline/recording/writer.h"

enum {
    PROBE_WAIT = 12000,    /* milliseconds for which a new incident waits for its probe */
    HOOK_WAIT_SECONDS = 2, /* at the end of --for */
    LATE_SAMPLE = 30000,   /* a sample that is later than this follows a gap */
    LONGEST_DAYS = 36500,
};

typedef struct {
    const char *length, *keep, *on_hot;
    gboolean no_probe;
} Options;

static const Option OPTIONS[] = {
    {"for", 0, "DURATION", "stop after this long, such as 90s, 30m or 8h",
     TEXT_IN(Options, length)},
    {"keep", 0, "DURATION",
     "delete older data from the file (default: the file's last setting, or 14d for a new file)",
     TEXT_IN(Options, keep)},
    {"no-probe", 0, NULL, "do not probe a region that becomes hot", FLAG_IN(Options, no_probe)},
    {"on-hot", 0, "PROGRAM",
     "run this program for each incident; it gets the incident as JSON on standard input",
     PATH_IN(Options, on_hot)},
    DELAY_OPTION,
    ZONE_OPTION,
    {0},
};

/* An incident that has begun, and has not been printed yet. */
typedef struct {
    Incident *incident;
    gint64 deadline;
} Unreported;

typedef struct {
    Context *context;
    Sink *sink;
    GTimeZone *zone;
    RecordingWriter *writer;
    Prober *prober;       /* NULL with --no-probe */
    Hook *hook;           /* NULL without --on-hot */
    Load *load;           /* the latest */
    GPtrArray *incidents; /* those that go on in it */
    GArray *unreported;
    guint64 samples;
    gboolean clock_differs; /* the machine's, from the recording's */
} Recorder;

static void unreported_clear(gpointer unreported)
{
    incident_unref(((Unreported *)unreported)->incident);
}

static void recorder_clear(Recorder *recorder)
{
    g_clear_pointer(&recorder->writer, recording_writer_close);
    g_clear_pointer(&recorder->prober, prober_free);
    g_clear_pointer(&recorder->hook, hook_free);
    g_clear_pointer(&recorder->zone, g_time_zone_unref);
    g_clear_pointer(&recorder->load, load_unref);
    g_clear_pointer(&recorder->incidents, g_ptr_array_unref);
    g_array_unref(recorder->unreported);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Recorder, recorder_clear)

static gboolean read_duration(const char *name, const char *text, gint64 *length, GError **error)
{
    return (clock_time_duration(text, length) && *length > 0 &&
            *length <= LONGEST_DAYS * 86400000L) ||
           user_fail(error,
                     "--%s takes a number above 0 with s, m, h or d, such as 90s or 14d, and at "
                     "most %dd; not '%s'",
                     name, LONGEST_DAYS, text);
}

static void report_changes(Recorder *recorder, const Load *load)
{
    gboolean was_in_gap = recorder->load && recorder->load->problem;
    if (load->problem && !was_in_gap)
        sink_finding(recorder->sink, FINDING_WARN, "gap", "a gap begins in the recording: %s",
                     load->problem);
    else if (!load->problem && was_in_gap)
        sink_finding(recorder->sink, FINDING_NOTE, "gap",
                     "the gap has ended; the figures come from %s", load->source);
}

static void report_clock(Recorder *recorder, const Load *load)
{
    gint64 moved = recording_writer_moved(recorder->writer);
    gint64 ahead = load->now->time - recording_writer_end(recorder->writer);
    gboolean differs = ABS(ahead) > CLOCK_TOLERANCE;
    if (moved)
        sink_finding(recorder->sink, FINDING_WARN, "clock",
                     "the last samples were recorded with a clock that was ahead, so their times "
                     "were moved back by %s",
                     format_duration(moved).text);
    if (differs && !recorder->clock_differs)
        sink_finding(recorder->sink, FINDING_WARN, "clock",
                     "this machine's clock is %s %s the recording, so new samples continue from "
                     "the recording's last time. Check the clock",
                     format_duration(ABS(ahead)).text, ahead > 0 ? "ahead of" : "behind");
    recorder->clock_differs = differs;
}

static gboolean store_load(Recorder *recorder, Load *load, GError **error)
{
    report_changes(recorder, load);
    GPtrArray *incidents = recording_writer_add(recorder->writer, load, error);
    if (!incidents)
        return FALSE;
    report_clock(recorder, load);
    g_clear_pointer(&recorder->load, load_unref);
    g_clear_pointer(&recorder->incidents, g_ptr_array_unref);
    recorder->load = load_ref(load);
    recorder->incidents = incidents;
    recorder->samples += !load->problem;
    for (guint i = 0; i < incidents->len; i++) {
        Incident *incident = incidents->pdata[i];
        if (incident->is_new)
            g_array_append_val(recorder->unreported,
                               ((Unreported){incident_ref(incident), monotonic_ms() + PROBE_WAIT}));
    }
    return TRUE;
}

/* Waits for the running probe. */
static gboolean store_probe(const Recorder *recorder, GError **error)
{
    g_auto(ProbeResult) result = prober_collect(recorder->prober);
    gint64 end = recording_writer_end(recorder->writer);
    /* The probe took its time from the machine's clock, which may have jumped. */
    if (result.report && ABS(result.report->time - end) > LATE_SAMPLE)
        result.report->time = end;
    return !result.report ||
           recording_writer_add_probe(recorder->writer, result.incident, result.report,
                                      result.scheme, &result.fit, error);
}

static gboolean waits_for_probe(const Recorder *recorder, const Unreported *unreported)
{
    const Incident *incident = unreported->incident;
    return recorder->prober && monotonic_ms() < unreported->deadline &&
           (prober_is_running(recorder->prober, incident) ||
            (prober_is_due(recorder->prober, incident) &&
             g_ptr_array_find(recorder->incidents, incident, NULL)));
}

static gboolean report_incidents(const Recorder *recorder, GError **error)
{
    for (guint i = 0; i < recorder->unreported->len;) {
        const Unreported *unreported = &g_array_index(recorder->unreported, Unreported, i);
        if (waits_for_probe(recorder, unreported)) {
            i++;
            continue;
        }
        if (recorder->hook)
            hook_start(recorder->hook, unreported->incident, recorder->zone);
        if (!incident_add_row(unreported->incident, FALSE, recorder->zone, recorder->sink, error))
            return FALSE;
        g_array_remove_index(recorder->unreported, i);
    }
    if (recorder->hook)
        hook_check(recorder->hook);
    sink_flush(recorder->sink);
    return TRUE;
}

static GCancellable *probe_end_signal(const Recorder *recorder)
{
    return recorder->prober ? prober_end_signal(recorder->prober) : NULL;
}

static void cancel_wait(GCancellable *signal G_GNUC_UNUSED, GCancellable *wait)
{
    g_cancellable_cancel(wait);
}

/* NULL if `stop` is cancelled or a probe ends first. The caller owns a reference. */
static Load *await_load(const Recorder *recorder, GCancellable *stop)
{
    g_auto(ChildCancellable) wait = child_cancellable_new(stop);
    GCancellable *signal = probe_end_signal(recorder);
    gulong handler =
        signal ? g_cancellable_connect(signal, G_CALLBACK(cancel_wait), wait.own, NULL) : 0;
    guint64 serial = recorder->load->serial;
    g_autoptr(Load) load = watch_await(recorder->context->watch, serial, wait.own, NULL);
    /* While the watch has no source of figures, it answers at once with what it has. */
    if (!load || load->serial == serial) {
        g_clear_pointer(&load, load_unref);
        cancellable_sleep_until(wait.own, seconds_from_now(1), NULL);
    }
    g_cancellable_disconnect(signal, handler);
    return g_steal_pointer(&load);
}

static gboolean record_until(Recorder *recorder, GCancellable *stop, GError **error)
{
    while (!g_cancellable_is_cancelled(stop)) {
        if (recorder->prober)
            prober_offer(recorder->prober, recorder->load, recorder->incidents);
        if (!report_incidents(recorder, error))
            return FALSE;
        g_autoptr(Load) load = await_load(recorder, stop);
        if ((load && !store_load(recorder, load, error)) ||
            (g_cancellable_is_cancelled(probe_end_signal(recorder)) &&
             !store_probe(recorder, error)))
            return FALSE;
    }
    return TRUE;
}

/* After --for, the last probe may finish. After a signal, it has been cancelled. */
static gboolean finish(Recorder *recorder, GError **error)
{
    if (probe_end_signal(recorder) && !store_probe(recorder, error))
        return FALSE;
    g_clear_pointer(&recorder->prober, prober_free);
    if (!report_incidents(recorder, error))
        return FALSE;
    gint64 deadline = seconds_from_now(HOOK_WAIT_SECONDS);
    while (recorder->hook && hook_check(recorder->hook) && g_get_monotonic_time() < deadline &&
           cancellable_sleep_until(recorder->context->cancellable, seconds_from_now(0.02), NULL))
        continue;
    sink_optional_note(recorder->sink, NOTE_IF_IN_DOUBT, "stopped", "stopped after %s %s",
                       format_count((double)recorder->samples).text,
                       plural((double)recorder->samples, "sample", "samples"));
    return TRUE;
}

/* The scheme of a table that was named is found now. Those of other tables are found when they are
 * first probed. */
static gboolean start_prober(Recorder *recorder, GError **error)
{
    Context *context = recorder->context;
    const char *named = context->request->scheme.names.last;
    if (context->table && !sampling_find_scheme(context, recorder->sink, error))
        return FALSE;
    if (context->table && context->scheme &&
        !recording_writer_add_scheme(recorder->writer, context->table, context->scheme,
                                     &context->fit, error))
        return FALSE;
    if (!context->table && named) {
        g_autoptr(Scheme) scheme = context_read_scheme(context, named, error);
        if (!scheme)
            return FALSE;
    }
    recorder->prober = prober_new(context);
    return TRUE;
}

static gboolean open_recording(Recorder *recorder, const char *path, gint64 keep, GError **error)
{
    Context *context = recorder->context;
    if (!context_need_source(context, error))
        return FALSE;
    const char *origin = context->source->label;
    if (!context->source->live)
        return user_fail(error, "record needs a live cluster, and -c names a %s", origin);
    RecordingOptions options = {
        .origin = origin,
        .started = calendar_now(),
        .keep = keep,
        .longest =
            LATE_SAMPLE + (gint64)(OPTIONS_OF(context->request, SamplingOptions)->delay * 1000)};
    recorder->writer = emit_recording(context->request, path, options, error);
    if (!recorder->writer)
        return FALSE;
    const char *earlier = recording_writer_earlier_origin(recorder->writer);
    if (earlier && !g_str_equal(earlier, origin))
        sink_finding(recorder->sink, FINDING_WARN, "origin",
                     "%s was recorded from %s until now; if %s is another cluster, name another "
                     "file",
                     path, earlier, origin);
    if (!recording_writer_keep(recorder->writer))
        sink_finding(recorder->sink, FINDING_NOTE, "keep",
                     "%s does not say how long it keeps samples, so it keeps them all; give --keep "
                     "once to set that",
                     path);
    return TRUE;
}

/* A recorder that has no figures to begin with fails, as `top` does. Later it waits for them. */
static gboolean take_first_load(Recorder *recorder, const char *path, GError **error)
{
    Context *context = recorder->context;
    const Options *options = OPTIONS_OF(context->request, Options);
    /* In the interface, the context shares the screen's watch, which has its own table and delay.
     */
    g_clear_pointer(&context->watch, watch_unref);
    if (!context_need_watch(context, error))
        return FALSE;
    watch_drop_history(context->watch);
    watch_set_interval(context->watch, OPTIONS_OF(context->request, SamplingOptions)->delay);
    if (!options->no_probe && !start_prober(recorder, error))
        return FALSE;
    g_autoptr(Load) load = watch_await(context->watch, 0, context->cancellable, error);
    if (!load || !sampling_need_figures(load, error) || !store_load(recorder, load, error))
        return FALSE;
    guint regions = load->topology->places->len;
    sink_finding(recorder->sink, FINDING_NOTE, "recording", "recording %s %s to %s, from %s",
                 format_count(regions).text, plural(regions, "region", "regions"), path,
                 load->source);
    return TRUE;
}

static gboolean run(Context *context, Sink *sink, GError **error)
{
    const char *path = request_arguments(context->request)[0];
    const Options *options = OPTIONS_OF(context->request, Options);
    gint64 length = 0;
    gint64 keep = 0;
    if ((options->length && !read_duration("for", options->length, &length, error)) ||
        (options->keep && !read_duration("keep", options->keep, &keep, error)))
        return FALSE;

    g_auto(Recorder) recorder = {context, sink, past_zone(context, error),
                                 .unreported = g_array_new(FALSE, FALSE, sizeof(Unreported))};
    g_array_set_clear_func(recorder.unreported, unreported_clear);
    if (!recorder.zone)
        return FALSE;
    if (options->on_hot) {
        recorder.hook = hook_new(options->on_hot, context->request, sink, error);
        if (!recorder.hook)
            return FALSE;
    }
    if (!open_recording(&recorder, path, keep, error) || !take_first_load(&recorder, path, error))
        return FALSE;
    sink_begin(sink, &(Heading){.columns = INCIDENT_COLUMNS});
    g_auto(ChildCancellable) stop =
        length
            ? child_cancellable_until(context->cancellable, seconds_from_now((double)length / 1000))
            : child_cancellable_new(context->cancellable);
    return record_until(&recorder, stop.own, error) && finish(&recorder, error);
}

const Job RECORD_JOB = {
    .name = "record",
    .arguments = "FILE",
    .argument_kind = WORD_PATH,
    .group = GROUP_HOT,
    .summary = "keep saving the load in a file, to look at it later",
    .details = "It runs until you stop it. It probes each region that becomes hot, and prints each "
               "incident. Open the file with -c file:FILE.",
    .examples = {{"Record for two seconds", "-c demo:hot-phone --for 2s load.db", NULL},
                 {"Record, and delete from the file what is older than 7 days",
                  "-c demo --for 1s --keep 7d week.db", NULL}},
    .options = OPTIONS,
    .topics = TOPIC_SCHEME | TOPIC_METRICS,
    .columns = INCIDENT_COLUMNS,
    .noun = "incident",
    .reports = TRUE,
    .runs_until_stopped = TRUE,
    .run = run,
};
