/* The Explore view's lists of regions and of months. */
#pragma once

#include "tui/views/explore/state.h"

void explore_fill_regions(Explore *explore);
void explore_clear_regions(Explore *explore);
/* Fills the list again if the load or the regions have changed. TRUE if the regions have. */
gboolean explore_refresh_regions(Explore *explore);
/* Marks the query's regions, and scrolls to the region of the scan that is shown. */
void explore_mark_regions(Explore *explore);

void explore_fill_months(Explore *explore);
