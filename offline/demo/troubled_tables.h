/* The tables of demo:troubled that have something wrong with them. Only their rows, regions and
 * settings are made here; the checks of `health` must find the troubles. */
#pragma once

#include "cluster/rows/source.h"

/* Adds them to a memory source. `variant` decides which table and which region has which trouble.
 */
void demo_add_troubled_tables(Source *source, guint variant);
