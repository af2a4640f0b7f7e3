/* The rows of each region, as bars. */
#pragma once

#include "keys/review/key_distribution.h"
#include "tui/widgets/draw.h"

void chart_draw(const KeyDistribution *distribution, Style style, Rect area);
