/* Filters that let the region servers drop the rows that cannot match a query. Each passes every
 * row that matches, under any salt, and may pass others. It also passes what has not the shape that
 * the scheme gives it, so that such rows can be reported.
 *
 * Each function joins its filter with AND to `out`, which is in HBase's filter language and may be
 * empty. It adds nothing if it would pass every row. */
#pragma once

#include "keys/language/scheme.h"

/* By the key, under this scheme and those that follow it. The scans' bounds have already tested the
 * first `bounded` segments. */
void row_filter_add_key(const Scheme *schemes, const Record *query, guint bounded, GString *out);

/* By the fields that are in cells, under this one scheme. HBase runs it only on whole rows. */
void row_filter_add_cells(const Scheme *scheme, const Record *query, GString *out);

/* The fields of a column's value that neither the key nor another column gives. */
guint32 row_filter_own_fields(const Scheme *scheme, const Column *column);
