#include "jobs/commands/report/facts.h"

#include "base/error.h"
#include "base/escape.h"
#include "jobs/monitoring/load_samples.h"
#include "jobs/monitoring/past.h"
#include "jobs/probe/probe.h"
#include "keys/query/clock_time.h"

enum {
    SECOND = 1000,
    MINUTE = 60 * SECOND,
    HOUR = 60 * MINUTE,
    DAY = 24 * HOUR,
    SHORTEST_MARGIN = 2 * MINUTE, /* of a map, before and after an incident */
};

void facts_clear(Facts *facts)
{
    g_clear_pointer(&facts->zone, g_time_zone_unref);
    g_clear_pointer(&facts->load, load_unref);
    for (guint i = 0; i < FACTS_MAX_MAPS; i++)
        g_clear_pointer(&facts->maps[i], load_unref);
    g_clear_pointer(&facts->probe, probe_report_unref);
    g_free(facts->no_probe);
    g_clear_pointer(&facts->health, health_report_free);
    g_free(facts->no_health);
    g_clear_pointer(&facts->timeline, timeline_free);
    g_clear_pointer(&facts->moment, past_moment_free);
}

static gboolean probe_busiest(Facts *facts, Context *context, Sink *sink, GError **error)
{
    guint place = (guint)facts->load->verdict.busiest;
    const char *table = topology_table_of(facts->load->topology, place)->name;
    if (!context->table)
        context->table = g_strdup(table);
    /* The interface may be watching more tables than the one that is open. */
    gboolean is_open = g_str_equal(context->table, table);
    if (is_open && !sampling_find_scheme(context, sink, error))
        return FALSE;
    Probe probe = probe_for(context, facts->load, place, facts->measure);
    if (!is_open)
        probe.scheme = NULL;
    g_autoptr(GError) failure = NULL;
    facts->probe = probe_run(&probe, &failure);
    if (facts->probe || error_is_cancel(failure))
        return call_succeeded(&failure, error);
    g_autofree char *reason = escape(bytes_of(failure->message), ESCAPE_MESSAGE);
    facts->no_probe = g_strdup_printf("The probe failed: %s.", reason);
    sink_finding(sink, FINDING_REJECTED, "probe", "the probe failed: %s", failure->message);
    return TRUE;
}

static gboolean gather_present(Facts *facts, Context *context, gboolean may_probe, Sink *sink,
                               GError **error)
{
    g_auto(Sampling) sampling = {0};
    GError *failure = NULL;
    if (!sampling_start(&sampling, context, error))
        return FALSE;
    while (sampling_next(&sampling, &failure)) {
        if (!sampling_need_figures(sampling.load, error))
            return FALSE;
        sink_progress(sink, (double)sampling.taken / (double)sampling.wanted, sampling.taken,
                      "samples taken");
    }
    sink_end_progress(sink);
    if (!call_succeeded(&failure, error) ||
        !sampling_await_reads(context, &sampling.load, FALSE, sink, error))
        return FALSE;

    const Load *load = facts->load = load_ref(sampling.load);
    const Verdict *verdict = &load->verdict;
    facts->maps[0] = load_ref(facts->load);
    facts->measure = verdict->measure;
    gboolean is_live = context->source->live != NULL;
    gboolean is_hot = verdict->busiest >= 0 && !load->problem &&
                      verdict->of[verdict->measure].kind >= VERDICT_HOT_REGION;
    if (is_live && is_hot && may_probe)
        return probe_busiest(facts, context, sink, error);

    g_autoptr(GPtrArray) probes = watch_probes(context->watch);
    if (verdict->busiest >= 0)
        facts->probe = probe_find_last(
            probes, topology_place(load->topology, (guint)verdict->busiest)->region->name,
            facts->measure);
    if (load->problem)
        facts->no_probe = g_strdup("Without load figures, no region was probed.");
    else if (!is_hot)
        facts->no_probe = g_strdup("No region was seen to be hot, so none was probed.");
    else if (is_live)
        facts->no_probe = g_strdup("No probe was made, because of --no-probe.");
    else
        facts->no_probe = g_strdup("The snapshot holds no probe of the busiest region.");
    return TRUE;
}

/* Of the tables whose load was sampled. It comes last, so that its reads are not in the rates. */
static gboolean check_health(Facts *facts, const Context *context, gboolean may_sample, Sink *sink,
                             GError **error)
{
    const char *table = watch_table(context->watch);
    const HealthRequest request = {
        table, table && may_sample && context->source->reader ? HEALTH_SAMPLE_SECONDS : 0};
    g_autoptr(GError) failure = NULL;
    facts->health = health_report_new(context, &request, sink, &failure);
    if (facts->health || error_is_cancel(failure))
        return call_succeeded(&failure, error);
    facts->no_health = escape(bytes_of(failure->message), ESCAPE_MESSAGE);
    sink_finding(sink, FINDING_WARN, "health", "the tables could not be checked: %s",
                 failure->message);
    return TRUE;
}

static gint64 round_step(gint64 least)
{
    static const int steps[] = {3 * SECOND, 6 * SECOND, 12 * SECOND, 30 * SECOND, MINUTE,
                                2 * MINUTE, 3 * MINUTE, 6 * MINUTE,  10 * MINUTE, 30 * MINUTE,
                                HOUR,       2 * HOUR,   3 * HOUR,    4 * HOUR,    6 * HOUR,
                                8 * HOUR,   12 * HOUR};
    for (gsize i = 0; i < G_N_ELEMENTS(steps); i++)
        if (steps[i] >= least)
            return steps[i];
    return (least + DAY - 1) / DAY * DAY;
}

static gboolean covers(const PastMoment *past, Span period)
{
    const GPtrArray *history = past->with_later->history;
    const Sample *first = history->pdata[0];
    const Sample *last = history->pdata[history->len - 1];
    return first->time - past->step <= period.first && last->time + 2 * past->step > period.last;
}

/* The highest rates over a period, with the regions of the report's moment. A replay stops where
 * the samples were thinned to more than its step, so the step grows until it covers the period. */
static Load *read_map(const Facts *facts, const Context *context, Span period, guint columns,
                      GError **error)
{
    gint64 time = facts->moment->time;
    period.first = MIN(MAX(period.first, facts->timeline->began), time);
    period.last = MAX(MIN(period.last, facts->timeline->ended - 1), time);
    for (gint64 step = round_step((period.last - period.first) / (columns - 3) + 1);;
         step = round_step(step + 1)) {
        PastRequest request = {.table = context->table,
                               .time = time,
                               .step = step,
                               .before = (guint)((time - period.first) / step + 1),
                               .after = (guint)((period.last - time) / step + 1),
                               .zone = facts->zone};
        g_autoptr(PastMoment) past =
            context->source->past->replay(context->source, &request, error);
        if (!past)
            return NULL;
        if (step >= HOUR || covers(past, period))
            return load_ref(past->with_later);
    }
}

static gboolean read_maps(Facts *facts, const Context *context, guint columns, GError **error)
{
    const Incident *incident = facts->incident;
    Span whole = {facts->timeline->began, facts->timeline->ended - 1};
    Span near = {facts->moment->began - HOUR / 2, facts->moment->ended + HOUR / 2};
    if (incident) {
        gint64 margin = MAX((incident->ended - incident->began) / 2, SHORTEST_MARGIN);
        near = (Span){incident->began - margin, incident->ended + margin};
    }
    gboolean has_subject = incident || OPTIONS_OF(context->request, PastOptions)->at;
    guint count = 0;
    if (has_subject && (near.last - near.first) * 2 < whole.last - whole.first) {
        facts->maps[count] = read_map(facts, context, near, columns, error);
        if (!facts->maps[count++])
            return FALSE;
    }
    facts->maps[count] = read_map(facts, context, whole, columns, error);
    return facts->maps[count] != NULL;
}

/* The worst in the recording, or with --at, the worst at that time. */
static gboolean choose_incident(Facts *facts, const Context *context, GError **error)
{
    const char *at = OPTIONS_OF(context->request, PastOptions)->at;
    Span period = PAST_ALL;
    gint64 duration = 0;
    if (at && !past_parse_time(at, facts->zone, facts->timeline->ended, &period, error))
        return FALSE;
    if (at && clock_time_duration(at, &duration))
        period.last = period.first;
    g_autoptr(GPtrArray) candidates = g_ptr_array_new();
    for (guint i = 0; i < facts->timeline->incidents->len; i++) {
        Incident *incident = facts->timeline->incidents->pdata[i];
        if (incident->ended > period.first && incident->began <= period.last)
            g_ptr_array_add(candidates, incident);
    }
    const Incident *incident = facts->incident = incidents_worst(candidates);
    Source *source = context->source;
    if (incident) {
        gint64 first = MAX(period.first, incident->began);
        gint64 last = MIN(period.last, incident->ended - 1);
        PastRequest request = {context->table, .time = CLAMP(incident->peak_time, first, last)};
        facts->moment = source->past->replay(source, &request, error);
    } else {
        facts->moment = past_read_moment(context, at, error);
    }
    return facts->moment != NULL;
}

static gboolean gather_past(Facts *facts, Context *context, guint columns, GError **error)
{
    Span whole;
    if (!past_need_recording(context, "--at", error))
        return FALSE;
    facts->timeline = past_read_timeline(context, NULL, &whole, error);
    if (!facts->timeline)
        return FALSE;
    if (!facts->timeline->ended)
        return user_fail(error, "the recording has no samples yet");
    if (!choose_incident(facts, context, error))
        return FALSE;

    const Incident *incident = facts->incident;
    facts->load = load_ref(facts->moment->load);
    if (context->table && !topology_table_named(facts->load->topology, context->table))
        return source_fail_no_table(context->source, context->table, error);
    facts->measure =
        incident && incident_is_hot(incident) ? incident->measure : facts->load->verdict.measure;
    if (incident && incident->kind == INCIDENT_HOT_REGION) {
        facts->probe =
            probe_find_last(facts->moment->probes, incident->region_name, facts->measure);
        facts->no_probe = g_strdup("The recording holds no probe of this incident. For writes, "
                                   "\"rowscope probe REGION --at PERIOD\" on the cluster may still "
                                   "name the writer.");
    } else {
        facts->no_probe = g_strdup("Only a hot region is probed, and this page is not about one.");
    }
    return read_maps(facts, context, columns, error);
}

gboolean facts_gather(Facts *facts, Context *context, gboolean may_probe, guint columns, Sink *sink,
                      GError **error)
{
    facts->zone = past_zone(context, error);
    if (!facts->zone || !context_need_source(context, error))
        return FALSE;
    if (OPTIONS_OF(context->request, PastOptions)->at || past_has_timeline(context->source))
        return gather_past(facts, context, columns, error);
    return gather_present(facts, context, may_probe, sink, error) &&
           check_health(facts, context, may_probe, sink, error);
}
