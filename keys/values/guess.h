/* Guesses a column's type from a sample of its cells. */
#pragma once

#include "keys/values/types.h"

/* `cells` is an array of Cell. Empty values say nothing. Where no type is clearly right, the
 * result shows the bytes: as text if they are UTF-8, as bytes if they hold words, and else as hex.
 */
CellType guess_type(const GArray *cells);
