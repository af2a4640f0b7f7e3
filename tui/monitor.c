#include "tui/monitor.h"

static const guint DELAYS[] = {0, 5, 10, 30, 60};

guint monitor_delay(const Monitor *monitor)
{
    return DELAYS[monitor->delay];
}

void monitor_set_watch(Monitor *monitor, Watch *watch)
{
    g_clear_pointer(&monitor->watch, watch_unref);
    g_clear_pointer(&monitor->load, load_unref);
    g_clear_pointer(&monitor->baseline, load_unref);
    *monitor =
        (Monitor){.watch = watch, .measure = MEASURE_WRITES, .version = monitor->version + 1};
}

void monitor_update(Monitor *monitor)
{
    g_autoptr(Load) load = monitor->watch && !monitor->paused ? watch_latest(monitor->watch) : NULL;
    if (!load || load == monitor->load)
        return;
    /* Only a hot spot changes the measure, or it would flicker when the two are about equal. */
    const Verdict *verdict = &load->verdict;
    if (!monitor->steered && verdict->busiest >= 0 &&
        (verdict->hot_server >= 0 || load->regions[verdict->busiest].hot[verdict->measure] ||
         (load->totals[monitor->measure] == 0 && verdict->kind > VERDICT_IDLE)))
        monitor->measure = verdict->measure;
    g_clear_pointer(&monitor->load, load_unref);
    monitor->load = g_steal_pointer(&load);
    monitor->version++;
}

gboolean monitor_act(Monitor *monitor, Action action)
{
    if (action == ACTION_PAUSE) {
        monitor->paused = !monitor->paused && monitor->load;
    } else if (action == ACTION_MEASURE) {
        monitor->measure = monitor->measure == MEASURE_READS ? MEASURE_WRITES : MEASURE_READS;
        monitor->steered = TRUE;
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
