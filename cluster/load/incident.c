#include "cluster/load/incident.h"

#include "base/format.h"

const char *incident_kind_name(IncidentKind kind)
{
    static const char *const names[INCIDENT_KIND_COUNT] = {"hot-region", "hot-server", "stalled",
                                                           "silent"};
    return names[kind];
}

IncidentKind incident_kind_named(const char *name)
{
    IncidentKind kind = 0;
    while (kind < INCIDENT_KIND_COUNT && g_strcmp0(name, incident_kind_name(kind)) != 0)
        kind++;
    return kind;
}

const char *incident_measure_name(Measure measure)
{
    return measure == MEASURE_FILTERED ? "filtered" : measure_name(measure);
}

Measure incident_measure_named(const char *name)
{
    Measure measure = 0;
    while (measure < MEASURE_COUNT && g_strcmp0(name, incident_measure_name(measure)) != 0)
        measure++;
    return measure;
}

Incident *incident_new(IncidentKind kind)
{
    Incident *incident = g_atomic_rc_box_new(Incident);
    *incident = (Incident){
        .kind = kind, .peak = NAN, .health = HEALTH_UNKNOWN, .arena = g_string_chunk_new(256)};
    return incident;
}

Incident *incident_ref(Incident *incident)
{
    return g_atomic_rc_box_acquire(incident);
}

static void clear(gpointer data)
{
    Incident *incident = data;
    g_clear_pointer(&incident->scheme, scheme_unref);
    g_string_chunk_free(incident->arena);
}

void incident_unref(Incident *incident)
{
    g_atomic_rc_box_release_full(incident, clear);
}

GPtrArray *incidents_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)incident_unref);
}

const char *incident_keep(Incident *incident, const char *text)
{
    return text ? g_string_chunk_insert(incident->arena, text) : NULL;
}

gboolean incident_is_hot(const Incident *incident)
{
    return incident->kind == INCIDENT_HOT_REGION || incident->kind == INCIDENT_HOT_SERVER;
}

void incident_set_leader(Incident *incident, const KeyGroup *group, guint rows)
{
    incident->leader = (KeyGroup){0};
    if (group->rows == 0 || (guint64)group->rows * 2 < rows)
        return;
    incident->leader = key_group_copy(group, incident->arena);
}

void incident_set_probe(Incident *incident, const ProbeReport *report, Scheme *scheme)
{
    incident->cause = incident_keep(incident, report->texts[REPORT_CAUSE]);
    incident->client = incident_keep(incident, report->client);
    gboolean is_conclusive = !g_str_equal(incident->cause, CAUSE_INCONCLUSIVE);
    incident_set_leader(incident, is_conclusive ? &report->ranking.top[0] : &(KeyGroup){0},
                        report->ranking.rows);
    g_clear_pointer(&incident->scheme, scheme_unref);
    incident->scheme = scheme ? scheme_ref(scheme) : NULL;
}

gboolean incident_is_worse(const Incident *a, const Incident *b)
{
    if (incident_is_hot(a) != incident_is_hot(b))
        return incident_is_hot(a);
    if (incident_is_hot(a))
        return measure_cost(a->measure, a->peak) > measure_cost(b->measure, b->peak);
    return a->ended - a->began > b->ended - b->began;
}

const Incident *incidents_worst(const GPtrArray *incidents)
{
    const Incident *worst = NULL;
    for (guint i = 0; i < incidents->len; i++)
        if (!worst || incident_is_worse(incidents->pdata[i], worst))
            worst = incidents->pdata[i];
    return worst;
}

char *incident_describe(const Incident *incident)
{
    GString *text = g_string_new(NULL);
    if (incident->kind == INCIDENT_HOT_REGION)
        g_string_printf(text, "region %u of %s", incident->number, incident->table);
    else
        g_string_printf(text, "server %s", incident->server);
    if (incident_is_hot(incident))
        g_string_append_printf(text, " peaked at %s %s/s", format_count(incident->peak).text,
                               measure_name(incident->measure));
    else
        g_string_append_printf(text, " was %s", incident_kind_name(incident->kind));
    return g_string_free(text, FALSE);
}
