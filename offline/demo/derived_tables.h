/* The demo's timeline, reverse index and ranking. */
#pragma once

#include "cluster/rows/source.h"

/* Derives `events`, `calls_by_peer` and `calls_top` from the `calls` of a memory source. */
void demo_add_derived_tables(Source *source);
