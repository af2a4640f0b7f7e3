/* The whole screen: the header and tabs, the view, then any message or prompt, and the hints. */
#pragma once

#include "tui/app.h"

void chrome_draw(App *app);
