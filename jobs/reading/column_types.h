/* Gives a table's columns their types: from --as, from a scheme's `value` statements, and from a
 * sample of the rows. */
#pragma once

#include "jobs/core/context.h"
#include "keys/values/cell_reader.h"

/* The checks of two notes that the interface shows in its own way. */
#define CHECK_TYPES_GUESSED "types-guessed"
#define CHECK_COLUMN_NOT_SEEN "column-not-seen"

/* Whether --as auto was given. */
gboolean column_types_are_guessed(const Request *request);

/* A reader with the types that --as names. It asks nothing of the cluster. The caller owns it. */
CellReader *column_types_from_options(const Request *request, GError **error);

/* Needs the table. Adds the types of its scheme, and for --as auto the guessed ones, which it
 * reports. */
gboolean column_types_complete(CellReader *reader, Context *context, Sink *sink, GError **error);

/* Whether the answer has typed values: --as was given, or the scheme has `value` statements. */
gboolean column_types_are_wanted(const CellReader *reader, const Request *request);

/* After the last row: reports the cells that did not fit, and named columns that had no cells. */
void column_types_report(const CellReader *reader, Sink *sink);

/* Appends a `value` statement for each sampled column. Text that `scheme` reads as a field needs
 * none. */
gboolean column_types_append_statements(Context *context, const Scheme *scheme, Sink *sink,
                                        GString *out, GError **error);
