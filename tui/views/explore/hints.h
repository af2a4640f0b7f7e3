/* What the Explore view says about queries, in the words of the scheme's own fields. The caller
 * frees each text. */
#pragma once

#include "tui/views/explore/state.h"

/* The label of the query prompt, such as " phone month> ". */
char *explore_prompt_label(const View *view);
/* What to type, while nothing is typed. */
char *explore_suggestion(const Explore *explore);
/* What the pane of rows says until there is a query. */
char *explore_introduction(const Explore *explore);
/* A paragraph for the help. */
char *explore_help(const View *view);
