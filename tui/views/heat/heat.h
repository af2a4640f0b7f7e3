/* The key space over time, shaded by reads or writes. */
#pragma once

#include "tui/state/view.h"

View *heat_view_new(App *app);
