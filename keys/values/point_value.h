/* The value of a point, which is an integer or a float, in bytes that sort as the numbers do. A
 * query can then compare it like any other field. */
#pragma once

#include "keys/values/codec.h"
#include "keys/values/point_cells.h"

extern const BaseType POINT_VALUE_TYPE;

void point_value_append(GString *out, const StoredPoint *point);
