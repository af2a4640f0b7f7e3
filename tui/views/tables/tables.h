/* The cluster's overview: each table's size, rates and findings, the worst trouble first. */
#pragma once

#include "tui/state/view.h"

View *tables_view_new(App *app);
