/* The key space by time, shaded by reads or writes. */
#pragma once

#include "tui/views/view.h"

View *heat_view_new(App *app);
