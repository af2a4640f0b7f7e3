/* Decides which regions are hot, and sums up the load in words. docs/findings.md gives the
 * rules. */
#pragma once

#include "cluster/load/load.h"

/* Fills in the load's totals, its regions' `hot` flags and its verdict. */
void load_judge(Load *load);

/* The place at which to begin a probe of one of the load's `reads`: of that table's regions on that
 * server, the one that reads most rows. -1 if it has none there now. */
int load_busiest_reader(const Load *load, const TableReads *part);

/* The place to probe in a table of a judged load, or with NULL in any table: a hot region before
 * any other, and then the highest rate. -1 if every rate is 0 or unknown. */
int load_busiest(const Load *load, const char *table, Measure measure);
