/* A filter that lets the region servers drop the rows that fail a query's conditions on columns. */
#pragma once

#include "keys/query/column_condition.h"

/* As the functions of keys/language/row_filter.h, for an array of ColumnCondition that have their
 * types. HBase runs it only on whole rows. */
void column_filter_add(const GArray *conditions, GString *out);
