/* What Load and Heat add for a recording: the lines that say where in it they are, and the keys
 * that move through it. */
#pragma once

#include "tui/state/replay.h"
#include "tui/state/view.h"

/* Draws the moment and its incident, and takes those lines from the top of `area`. */
void replay_bar_draw(const Replay *replay, Rect *area);

/* FALSE for an action that is not one of REPLAY_KEYS, and if no recording is open. */
gboolean replay_bar_act(App *app, Action action);
/* These two are for a view's ViewOps. */
void replay_bar_answer(View *view, const char *line);
gboolean replay_bar_offers(const View *view, Action action);

/* clang-format off */
#define REPLAY_KEYS \
    {ACTION_EARLIER, "time", "in a recording: go back by one column"}, \
    {ACTION_LATER, NULL, "in a recording: go forward by one column"}, \
    {ACTION_ZOOM_IN, .word = "zoom"}, {.action = ACTION_ZOOM_OUT}, \
    {ACTION_NEXT, "incident", "in a recording: go to the next incident"}, \
    {ACTION_PREVIOUS, NULL, "in a recording: go to the previous incident"}, \
    {ACTION_GO_TO, .word = "go to"}
/* clang-format on */
