/* The open ends of a query's ranges, as in time>2019. */
#pragma once

#include "keys/language/scheme.h"

/* An open end takes in values that no key can hold in order, such as a number too large for four
 * bytes, and so could not narrow a scan. This moves each one to the last value that the key keeps
 * in order. A time's range still covers 1970 to 2099. */
void open_ends_limit(const Scheme *scheme, Record *query);
