/* The whole screen: the header and tabs, the view, then any message or prompt, and the footer. */
#pragma once

#include "tui/state/app.h"

void screen_draw(App *app);
