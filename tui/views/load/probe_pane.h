/* A probe under the Load view's list: while it runs, and then what it found. */
#pragma once

#include "tui/state/app.h"
#include "tui/state/job_rows.h"

typedef struct {
    App *app;
    char *region; /* in words */
    JobRows *rows;
    ProbeReport *report; /* NULL until the probe has succeeded */
    List *top;
    guint listed;       /* how many groups of keys have a line of their own */
    gboolean is_search; /* for the region, in the table of the one that was given */
    gint64 earliest;    /* a report that is older is of another probe */
} ProbePane;

/* Starts probing. The caller owns the pane. */
ProbePane *probe_pane_new(App *app, const Load *load, guint place, Measure measure,
                          gboolean is_search);
void probe_pane_free(ProbePane *pane);
/* TRUE while it runs. */
gboolean probe_pane_update(ProbePane *pane);
/* Takes the lines that it needs from the bottom of `area`. */
void probe_pane_draw(ProbePane *pane, Rect *area, gboolean focused);
/* Shows the rows of the selected group of keys. */
void probe_pane_open(const ProbePane *pane);
