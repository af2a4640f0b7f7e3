/* The table of tabs. */
#pragma once

#include "tui/state/app.h"

extern const TabInfo TABS[TAB_COUNT];
