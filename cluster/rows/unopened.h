/* Finds and names a region that a request needs, and that no server has open. */
#pragma once

#include "cluster/rows/page.h"
#include "cluster/rows/scan.h"
#include "cluster/rows/table.h"

/* The rows of a request: those of `scan`, or else those of `keys`. */
typedef struct {
    const char *table;
    const Scan *scan;
    const Page *keys;
} Wanted;

/* The first such region that the request reaches, or NULL. `regions` may be NULL. */
const Region *unopened_find(const Regions *regions, const Wanted *wanted);
/* A sentence that says so. The caller frees it. */
char *unopened_describe(const Region *region, const char *table);
