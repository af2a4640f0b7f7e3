/* Draws the Explore view: its panes, its query line and its footer. */
#pragma once

#include "tui/views/explore/state.h"

void explore_draw(View *view, Rect area);
