/* Saves a workspace's guessed scheme and column types as the table's remembered scheme. */
#pragma once

#include "tui/state/workspace.h"

/* The workspace must be WORKSPACE_GUESSED. Returns a sentence that names the file, which the
 * caller frees. */
char *keep_guess(const Workspace *workspace, GError **error);
