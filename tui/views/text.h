/* A page of text to scroll through, such as the help. */
#pragma once

#include "tui/views/view.h"

View *text_view_new(App *app, const char *title, const char *text);
