/* The cell that Phoenix writes with every change of a row, so that the row exists even when all
 * its other columns are NULL. Phoenix calls it the empty column. */
#pragma once

#include "base/bytes.h"

#define MARKER_PLAIN_QUALIFIER ((Bytes){"_0", 2})
#define MARKER_ENCODED_QUALIFIER ((Bytes){"\0\0\0\0", 4})

/* Its value in an index, before and after the row of the table has been written. */
#define MARKER_UNVERIFIED ((Bytes){"\2", 1})
#define MARKER_VERIFIED ((Bytes){"\1", 1})
