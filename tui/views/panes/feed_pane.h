/* A feed on the screen: its status as a title, its rows, and its findings below them. */
#pragma once

#include "tui/state/feed.h"

void feed_pane_draw(Feed *feed, Rect area, gboolean focused);
