/* What the Load and Heat views share: the lines at the top, and the keys. */
#pragma once

#include "tui/state/view.h"

/* Draws the totals, their age and the verdict, and takes those lines from the top of `area`. */
void load_draw_banner(const App *app, Rect *area);
/* Handles the keys that work in both views. FALSE for any other action. */
gboolean load_act(App *app, Action action);
/* These two are for a view's ViewOps, to move through a recording. */
void replay_bar_answer(View *view, const char *line);
gboolean replay_bar_offers(const View *view, Action action);

/* clang-format off */
#define LOAD_KEYS \
    {ACTION_NEXT_VIEW, .word = "view"}, {ACTION_MEASURE, .word = "reads/writes"}, \
    {ACTION_SAVE, "save", "save a snapshot of the load"}, \
    {ACTION_PAUSE, "pause", "pause, or continue"}, {ACTION_ALL_TABLES, .word = "all tables"}, \
    {ACTION_INTERVAL, .word = "delay"}, {ACTION_RELOAD, NULL, "look for load figures again"}
#define REPLAY_KEYS \
    {ACTION_EARLIER, "time", "in a recording: go one step back in time"}, \
    {ACTION_LATER, NULL, "in a recording: go one step forward in time"}, \
    {ACTION_ZOOM_IN, .word = "zoom"}, {.action = ACTION_ZOOM_OUT}, \
    {ACTION_NEXT, "incident", "in a recording: go to the next incident"}, \
    {ACTION_PREVIOUS, NULL, "in a recording: go to the previous incident"}, \
    {ACTION_GO_TO, .word = "go to"}
/* clang-format on */
