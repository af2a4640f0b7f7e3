/* The three prompts: the query, a list's filter, and a command. */
#pragma once

#include "tui/state/app.h"
#include "tui/widgets/input.h"

/* The query prompt begins with `text`, or with the current query if it is NULL. */
void prompts_open_query(App *app, const char *text);
void prompts_open_filter(App *app);
void prompts_open_command(App *app, const char *text);
/* The command prompt, with a snapshot command ready for Enter. */
void prompts_open_save(App *app);

/* Gives the open prompt a key, and acts on the line. */
void prompts_take_input(App *app, const Input *input);

/* Closes the open prompt, as Esc does. */
void prompts_leave(App *app);
