/* The demo's tables that have nothing to do with calls. No built-in scheme fits them, and their
 * values are binary, as a Java program would write them. */
#pragma once

#include "cluster/rows/source.h"

#define SHOP_ORDERS "orders"

/* Adds `orders`, `products` and `temperatures` to a memory source. They are the same every time. */
void demo_add_shop_tables(Source *source);
