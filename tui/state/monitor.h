/* The load that the views show: what is watched, and whether it is paused or has a baseline. */
#pragma once

#include "cluster/load/watch.h"
#include "tui/state/replay.h"
#include "tui/widgets/actions.h"

typedef struct {
    Watch *watch;   /* NULL until there is a source */
    Replay *replay; /* NULL unless that is a recording; it tells the watch what to show */
    Load *load;     /* NULL until the first sample */
    Load *baseline; /* NULL if none is marked */
    gboolean paused;
    guint delay;     /* an index into the choices */
    Measure measure; /* follows the verdict until the user chooses one */
    gboolean measure_chosen;
    guint64 version; /* grows whenever any of this changes */
} Monitor;

/* Starts again with this watch, which may be NULL. The monitor owns it. */
void monitor_set_watch(Monitor *monitor, Watch *watch);
/* The load with all the history that Heat can show. In a recording, that goes on after `load`. */
Load *monitor_whole_load(const Monitor *monitor);
/* Gets the latest load, unless it is paused. */
void monitor_update(Monitor *monitor);
/* Pauses, marks, or changes the measure or the delay. FALSE for any other action. */
gboolean monitor_act(Monitor *monitor, Action action);
/* The seconds between samples that the user chose; 0 for the source's own. */
guint monitor_delay(const Monitor *monitor);
