/* The order in which a key steps through the types of a column. */
#pragma once

#include "keys/values/types.h"

/* The next type after `type` that can read this cell. There is always one, since text and hex
 * read any cell. */
CellType type_cycle_next(CellType type, const Cell *cell, GTimeZone *zone);
