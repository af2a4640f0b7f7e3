/* The region that a person names, by its number or its encoded name. */
#pragma once

#include "cluster/rows/table.h"

/* Its number among the table's regions; -1, with an error, if there is none. */
int region_choose(const Regions *regions, const char *table, const char *name, GError **error);
