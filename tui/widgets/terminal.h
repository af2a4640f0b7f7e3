/* Sets the terminal up for curses, and restores it however the program ends. */
#pragma once

#include <glib.h>

gboolean terminal_start(gboolean mouse, GError **error);
void terminal_stop(void);

/* Stops the program, as Ctrl-Z does, and returns once it is continued. */
void terminal_suspend(void);

/* Follows a change in the window's size, and repaints everything at the next refresh. */
void terminal_resize(void);

/* Asks the terminal to put `text` on the clipboard. The terminal may silently refuse. */
void terminal_copy(const char *text);
