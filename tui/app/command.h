/* Runs a line that was typed at the `:` prompt. */
#pragma once

#include "tui/state/app.h"

/* Opens the command's answer over the current view, or says why it cannot run. */
void command_line_run(App *app, const char *line);
