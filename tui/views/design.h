/* A scheme to edit, with its rows for each region and its faults. */
#pragma once

#include "tui/views/view.h"

View *design_view_new(App *app);
