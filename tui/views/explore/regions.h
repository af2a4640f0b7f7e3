/* The Explore view's lists of regions and of months. */
#pragma once

#include "tui/views/explore/state.h"

void explore_fill_regions(Explore *explore);
void explore_clear_regions(Explore *explore);
/* Marks the query's regions, and scrolls to the region of the scan that is shown. */
void explore_mark_regions(Explore *explore);

void explore_fill_months(Explore *explore);

/* Fills the lists again if the load or the regions have changed. */
void explore_follow_load(View *view);
