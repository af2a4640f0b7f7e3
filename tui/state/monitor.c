#include "tui/state/monitor.h"

static const guint DELAYS[] = {0, 5, 10, 30, 60};

guint monitor_delay(const Monitor *monitor)
{
    return DELAYS[monitor->delay];
}

void monitor_set_watch(Monitor *monitor, Watch *watch)
{
    g_clear_pointer(&monitor->watch, watch_unref);
    g_clear_pointer(&monitor->replay, replay_free);
    g_clear_pointer(&monitor->load, load_unref);
    g_clear_pointer(&monitor->baseline, load_unref);
    *monitor =
        (Monitor){.watch = watch, .measure = MEASURE_WRITES, .version = monitor->version + 1};
}

Load *monitor_whole_load(const Monitor *monitor)
{
    return monitor->replay && monitor->load ? monitor->replay->shown->with_later : monitor->load;
}

/* Commands see the same moment as the screen, through the watch. */
static void follow_replay(Monitor *monitor)
{
    Replay *replay = monitor->replay;
    if (!replay_update(replay) || !replay->shown)
        return;
    watch_show(monitor->watch, replay->shown->load, replay->shown->probes);
    g_clear_pointer(&monitor->load, load_unref);
    monitor->load = load_ref(replay->shown->load);
    monitor->version++;
    const Incident *incident = replay_incident(replay);
    if (incident && incident->id == replay->incident && incident_is_hot(incident) &&
        !monitor->measure_chosen)
        monitor->measure = incident->measure;
}

void monitor_update(Monitor *monitor)
{
    if (monitor->replay) {
        follow_replay(monitor);
        return;
    }
    g_autoptr(Load) load = monitor->watch && !monitor->paused ? watch_latest(monitor->watch) : NULL;
    if (!load || load == monitor->load)
        return;
    /* Only a hot spot changes the measure, or it would flicker when the two are about equal. */
    const Verdict *verdict = &load->verdict;
    if (!monitor->measure_chosen && verdict->busiest >= 0 &&
        (verdict->hot_server >= 0 || verdict->kind == VERDICT_HEAVY ||
         load->regions[verdict->busiest].hot[verdict->measure] ||
         (load->totals[monitor->measure] == 0 && verdict->kind > VERDICT_IDLE)))
        monitor->measure = verdict->measure;
    g_clear_pointer(&monitor->load, load_unref);
    monitor->load = g_steal_pointer(&load);
    monitor->version++;
}

/* Writes, reads, and then filtered rows if there are any. */
static Measure next_measure(const Monitor *monitor)
{
    gboolean filters = monitor->load && monitor->load->totals[MEASURE_FILTERED] >= 1;
    if (monitor->measure == MEASURE_WRITES)
        return MEASURE_READS;
    return monitor->measure == MEASURE_READS && filters ? MEASURE_FILTERED : MEASURE_WRITES;
}

gboolean monitor_act(Monitor *monitor, Action action)
{
    if (action == ACTION_PAUSE) {
        monitor->paused = !monitor->paused && monitor->load;
    } else if (action == ACTION_MEASURE) {
        monitor->measure = next_measure(monitor);
        monitor->measure_chosen = TRUE;
    } else if (action == ACTION_INTERVAL && monitor->watch) {
        monitor->delay = (monitor->delay + 1) % G_N_ELEMENTS(DELAYS);
        watch_set_interval(monitor->watch, monitor_delay(monitor));
    } else if (action == ACTION_MARK && monitor->baseline) {
        g_clear_pointer(&monitor->baseline, load_unref);
    } else if (action == ACTION_MARK && monitor->load) {
        monitor->baseline = load_ref(monitor->load);
    } else {
        return FALSE;
    }
    monitor->version++;
    return TRUE;
}
