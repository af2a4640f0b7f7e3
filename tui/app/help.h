/* The text of the help: the keys of one view, then those that work everywhere. */
#pragma once

#include "tui/state/view.h"

/* The caller frees the text. */
char *help_text(const View *view);
