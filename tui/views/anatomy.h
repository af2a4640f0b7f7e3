/* The selected cell of a row, laid out as a KeyValue. */
#pragma once

#include "tui/feed.h"

/* `feed` is of a `get`. It takes lines from the bottom of `area`, if there are enough. */
void anatomy_draw(const Feed *feed, Rect *area);
