#include "tui/state/replay.h"

#include "base/steps.h"
#include "base/task.h"
#include "jobs/monitoring/past.h"

static const gint64 STEPS[] = {3000, 15000, 60000, 600000, 3600000, 21600000, 86400000};

enum {
    COLUMNS_AROUND = 120,  /* on either side */
    INCIDENT_COLUMNS = 30, /* the most that an incident takes when it is first shown */
};

struct ReplayRead {
    Task *task;
    Source *source;
    char *table, *typed;
    PastRequest request;
    gint64 incident;
    Timeline *timeline;
    PastMoment *past;
    GError *failure;
};

static void read_free(gpointer data)
{
    ReplayRead *read = data;
    source_unref(read->source);
    g_free(read->table);
    g_free(read->typed);
    g_time_zone_unref(read->request.zone);
    g_clear_pointer(&read->timeline, timeline_free);
    g_clear_pointer(&read->past, past_moment_free);
    g_clear_error(&read->failure);
    g_free(read);
}

static gint64 step_for(gint64 length)
{
    guint index = 0;
    while (index + 1 < G_N_ELEMENTS(STEPS) && length > STEPS[index] * INCIDENT_COLUMNS)
        index++;
    return STEPS[index];
}

static void read_typed_time(ReplayRead *read)
{
    const Timeline *timeline = read->timeline;
    GTimeZone *zone = read->request.zone;
    Span span;
    if (past_parse_time(read->typed, zone, timeline->ended, &span, &read->failure) &&
        past_check_within(read->typed, span, timeline, zone, &read->failure)) {
        read->request.time = MAX(span.first, 1);
        read->request.step = read->request.step ? read->request.step : STEPS[0];
        read->incident = 0;
    }
}

static void choose_start(ReplayRead *read)
{
    const Timeline *timeline = read->timeline;
    const Incident *worst = incidents_worst(timeline->incidents);
    read->incident = worst ? worst->id : 0;
    read->request.time = worst ? worst->peak_time : timeline->ended;
    read->request.step =
        step_for(worst ? worst->ended - worst->began : (timeline->ended - timeline->began) / 4);
}

static void work(gpointer data, GCancellable *cancellable G_GNUC_UNUSED)
{
    ReplayRead *read = data;
    Source *source = read->source;
    read->timeline = source->past->timeline(source, read->table, PAST_ALL, &read->failure);
    if (!read->timeline)
        return;
    if (read->typed)
        read_typed_time(read);
    if (!read->request.time)
        choose_start(read);
    read->past =
        source->past->replay(source, &read->request, read->failure ? NULL : &read->failure);
}

Replay *replay_new(Source *source, const char *table, const Replay *earlier, const char *typed)
{
    Replay *replay = g_new(Replay, 1);
    *replay = (Replay){.source = source_ref(source), .table = g_strdup(table), .is_due = TRUE};
    if (earlier && earlier->time) {
        replay->time = earlier->time;
        replay->step = earlier->step;
        replay->incident = earlier->incident;
    } else {
        replay->typed = g_strdup(typed);
    }
    return replay;
}

void replay_free(Replay *replay)
{
    if (replay->read)
        task_release(replay->read->task);
    g_clear_pointer(&replay->timeline, timeline_free);
    g_clear_pointer(&replay->shown, past_moment_free);
    source_unref(replay->source);
    g_free(replay->table);
    g_free(replay->typed);
    g_free(replay->problem);
    g_free(replay);
}

static void start_read(Replay *replay)
{
    ReplayRead *read = replay->read = g_new(ReplayRead, 1);
    *read = (ReplayRead){.source = source_ref(replay->source),
                         .table = g_strdup(replay->table),
                         .typed = g_steal_pointer(&replay->typed),
                         .incident = replay->incident};
    read->request = (PastRequest){read->table,    replay->time,   replay->step,
                                  COLUMNS_AROUND, COLUMNS_AROUND, calendar_local_zone()};
    replay->is_due = FALSE;
    read->task = task_start(work, read, read_free);
}

static void collect(Replay *replay)
{
    ReplayRead *read = g_steal_pointer(&replay->read);
    g_free(replay->problem);
    replay->problem = read->failure ? g_strdup(read->failure->message) : NULL;
    if (read->past) {
        g_clear_pointer(&replay->timeline, timeline_free);
        g_clear_pointer(&replay->shown, past_moment_free);
        replay->timeline = g_steal_pointer(&read->timeline);
        replay->shown = g_steal_pointer(&read->past);
        replay->serial++;
    }
    /* Keys that were pressed during the read have moved on from here. */
    if (replay->shown && (!replay->is_due || !replay->time)) {
        replay->time = replay->shown->time;
        replay->step = read->request.step;
        replay->incident = read->incident;
    }
    task_release(read->task);
}

gboolean replay_update(Replay *replay)
{
    gboolean has_ended = replay->read && task_is_finished(replay->read->task);
    if (has_ended)
        collect(replay);
    if (replay->is_due && !replay->read)
        start_read(replay);
    return has_ended;
}

void replay_go_to(Replay *replay, gint64 time)
{
    if (!replay->shown)
        return;
    replay->time = MAX(time, replay->timeline->began);
    replay->incident = 0;
    replay->is_due = TRUE;
}

void replay_go_to_typed(Replay *replay, const char *typed)
{
    g_free(replay->typed);
    replay->typed = g_strdup(typed);
    replay->is_due = TRUE;
}

/* Where the samples have been thinned, the columns are longer than was asked. */
static gint64 present_step(const Replay *replay)
{
    gboolean is_settled = !replay->is_due && !replay->read;
    return is_settled ? replay->shown->step : MAX(replay->step, replay->shown->finest_step);
}

void replay_step(Replay *replay, int columns)
{
    if (!replay->shown)
        return;
    g_autoptr(GTimeZone) zone = calendar_local_zone();
    Steps steps =
        steps_from(zone, MIN(replay->time, replay->timeline->ended), present_step(replay));
    replay_go_to(replay, steps_start(&steps, columns));
}

gboolean replay_zoom(Replay *replay, int direction)
{
    if (!replay->shown)
        return TRUE;
    int index = 0;
    while (index + 1 < (int)G_N_ELEMENTS(STEPS) && STEPS[index] < present_step(replay))
        index++;
    index += direction;
    if (index < 0 || index >= (int)G_N_ELEMENTS(STEPS))
        return FALSE;
    /* A long column is looked into where its peak is. */
    const Incident *incident = direction < 0 ? replay_incident(replay) : NULL;
    if (incident && incident->peak_time >= replay->shown->began &&
        incident->peak_time < replay->shown->ended && incident->peak_time != replay->time)
        replay->time = incident->peak_time;
    else if (STEPS[index] < replay->shown->finest_step)
        return FALSE;
    replay->step = STEPS[index];
    replay->is_due = TRUE;
    return TRUE;
}

/* Incidents are in the order of their peaks, and then of their ids. */
static int compare_to(const Incident *incident, gint64 time, gint64 id)
{
    if (incident->peak_time != time)
        return incident->peak_time > time ? 1 : -1;
    return (incident->id > id) - (incident->id < id);
}

gboolean replay_jump(Replay *replay, int direction)
{
    if (!replay->shown)
        return TRUE;
    const Incident *nearest = NULL;
    for (guint i = 0; i < replay->timeline->incidents->len; i++) {
        const Incident *incident = replay->timeline->incidents->pdata[i];
        if (incident->id != replay->incident &&
            compare_to(incident, replay->time, replay->incident) == direction &&
            (!nearest || compare_to(incident, nearest->peak_time, nearest->id) == -direction))
            nearest = incident;
    }
    if (!nearest)
        return FALSE;
    replay_go_to(replay, nearest->peak_time);
    replay->step = step_for(nearest->ended - nearest->began);
    replay->incident = nearest->id;
    return TRUE;
}

const Incident *replay_incident(const Replay *replay)
{
    g_autoptr(GPtrArray) here = g_ptr_array_new();
    for (guint i = 0; replay->shown && i < replay->timeline->incidents->len; i++) {
        Incident *incident = replay->timeline->incidents->pdata[i];
        if (incident->ended <= replay->shown->began || incident->began >= replay->shown->ended)
            continue;
        if (incident->id == replay->incident)
            return incident;
        g_ptr_array_add(here, incident);
    }
    return incidents_worst(here);
}
