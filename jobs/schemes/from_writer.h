/* The scheme of a table that Phoenix or another known writer keeps. */
#pragma once

#include "jobs/core/context.h"
#include "jobs/known_writers/phoenix/live_rows.h"
#include "keys/query/query.h"

/* NULL if the table is no such writer's. It is also NULL, with a warning, if the writer's layout
 * cannot be read or does not fit `keys`, a sample of Bytes. The caller owns a reference. */
Scheme *from_writer(const Context *context, const GArray *keys, Sink *sink);

/* The name for people of the writer that keeps the table, even if its layout does not fit; or NULL.
 */
const char *from_writer_title(const Context *context, const GArray *keys);

/* Says which rows were left out as Phoenix leaves them out, and which may differ from its own. */
void from_writer_report_rows(const LiveRows *live, Sink *sink);

/* Rejects the answer if a name in the query has further ids, whose rows it does not read. */
void from_writer_check_query(const Context *context, const Query *query, Sink *sink);
