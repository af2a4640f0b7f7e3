/* Sends each key to the prompt, the view or the app. */
#pragma once

#include "tui/app.h"
#include "tui/input.h"

void dispatch_input(App *app, const Input *input);
