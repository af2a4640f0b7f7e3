/* Sends each key to the prompt, the view or the app, and opens the prompts. */
#pragma once

#include "tui/state/app.h"
#include "tui/widgets/input.h"

void dispatch_input(App *app, const Input *input);
