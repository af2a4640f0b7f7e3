/* What a query's conditions on columns need of a table: their types, and a scheme if it has none.
 */
#pragma once

#include "jobs/core/context.h"
#include "keys/query/query.h"

/* For a table with no scheme: one whose only field, `key`, is the whole key. The caller owns a
 * reference. */
Scheme *query_columns_plain_scheme(void);
gboolean query_columns_scheme_is_plain(const Scheme *scheme);

/* As context_need_scheme. If no scheme fits and the words name a column, it takes the plain one. */
gboolean query_columns_need_scheme(Context *context, const char *const *words, Sink *sink,
                                   GError **error);

/* Gives each condition its type: from --as, the scheme, or a sample, which is said to be a guess. A
 * column that holds just one field becomes a condition on that field. */
gboolean query_columns_find_types(Context *context, Query *query, Sink *sink, GError **error);

/* Adds the guessed types, so that those columns are shown as they were compared. */
void query_columns_show_types(const Query *query, TypeChoices *choices);
