/* The checks that every key of a table is in exactly one region, and that a server has it open. */
#pragma once

#include "jobs/commands/health/findings.h"

void check_disabled(const Checking *checking);
void check_offline_regions(const Checking *checking);
void check_holes(const Checking *checking);
void check_overlaps(const Checking *checking);

/* Reads the regions again where one of these checks would fail, since a region that is moving or
 * splitting looks offline for a moment. */
void coverage_look_again(Inventory *inventory, const Context *context);
