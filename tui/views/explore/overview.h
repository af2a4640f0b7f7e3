/* What the Explore view shows of an unfamiliar table before there is a query: its key, its columns
 * and its first rows. */
#pragma once

#include "tui/views/explore/state.h"

/* Whether the table has an overview, and whether that is on the screen. */
gboolean overview_applies(const Explore *explore);
gboolean overview_is_shown(const Explore *explore);
/* Follows the workspace. TRUE while something is being read. */
gboolean overview_update(Explore *explore);
/* Drops all that was made for the previous table or scheme. */
void overview_clear(Explore *explore);

int overview_key_height(const Explore *explore, int width);
void overview_draw_key(const Explore *explore, Rect area);
void overview_draw_rows(const Explore *explore, Rect area);

/* Gives the selected column the next type that can read its example. */
void overview_cycle_type(Explore *explore);
/* Opens the selected column's example in the pager. */
void overview_open_example(const Explore *explore);
/* Saves the guessed scheme and the column types as the table's remembered scheme. */
void overview_save_guess(App *app);
