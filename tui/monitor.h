/* The load as the views show it: what is watched, and whether it is paused or has a baseline. */
#pragma once

#include "net/metrics/watch.h"
#include "tui/actions.h"

typedef struct {
    Watch *watch;   /* NULL until there is a source */
    Load *load;     /* NULL until the first sample */
    Load *baseline; /* NULL if none is marked */
    gboolean paused;
    guint delay;      /* an index into the choices */
    Measure measure;  /* follows the verdict, */
    gboolean steered; /* until the user chooses */
    guint64 version;  /* grows whenever any of this changes */
} Monitor;

/* Starts afresh with this watch, which it takes and which may be NULL. */
void monitor_set_watch(Monitor *monitor, Watch *watch);
/* Takes in the latest load, unless it is paused. */
void monitor_update(Monitor *monitor);
/* Pauses, marks, or changes the measure or the delay. FALSE for any other action. */
gboolean monitor_act(Monitor *monitor, Action action);
/* The seconds between samples that the user chose; 0 for the source's own. */
guint monitor_delay(const Monitor *monitor);
