/* The cells that Phoenix adds to a table for itself. */
#pragma once

#include "base/bytes.h"

/* The marker, which Phoenix calls the empty column, is written with every change of a row. So the
 * row exists even when all its other columns are NULL. */
#define MARKER_PLAIN_QUALIFIER ((Bytes){"_0", 2})
#define MARKER_ENCODED_QUALIFIER ((Bytes){"\0\0\0\0", 4})

/* Its value in an index, before and after the row of the table has been written. */
#define MARKER_UNVERIFIED ((Bytes){"\2", 1})
#define MARKER_VERIFIED ((Bytes){"\1", 1})

/* Holds all columns of a family, under SINGLE_CELL_ARRAY_WITH_OFFSETS. */
#define PACKED_QUALIFIER ((Bytes){"1", 1})

/* Of the families that hold the entries of local indexes. */
#define INDEX_FAMILY_PREFIX "L#"
