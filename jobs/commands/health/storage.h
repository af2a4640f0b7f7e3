/* The checks of the regions' sizes and files, and of how they are shared among the servers. */
#pragma once

#include "jobs/commands/health/findings.h"

void check_many_files(const Checking *checking);
void check_large_regions(const Checking *checking);
void check_low_locality(const Checking *checking);
void check_uneven_servers(const Checking *checking);
void check_empty_regions(const Checking *checking);

/* Whether some regions have files, and not one has any on its own server. So it is where the
 * storage is on other machines than the region servers, and then nothing can be mended. */
gboolean storage_is_all_remote(const Inventory *inventory);
