/* The records on which `design` and `review --to-scheme` try a key, and the reads to judge. */
#pragma once

#include "jobs/commands/review/files.h"
#include "jobs/core/context.h"
#include "keys/design/read_pattern.h"
#include "keys/design/workload.h"

#define READ_OPTION(Struct, member)                                                                \
    {"read",                                                                                       \
     0,                                                                                            \
     "FIELD,...[:UNIT]",                                                                           \
     "a read that must be fast: the fields that it knows, and the period that it wants (hour, "    \
     "day, month or year); give the most important read first",                                    \
     TEXTS_IN(Struct, member),                                                                     \
     .is_list = TRUE}

/* Sets the context's scheme: with a table the one that fits it or else a guess, and its regions and
 * sample too. Refuses the scheme of a program that makes its own keys. `has_file` says that the
 * records will not be the table's. */
gboolean records_find_scheme(Context *context, Sink *sink, gboolean has_file, gboolean *is_guess,
                             GError **error);

/* From the file if it has a path; else from the context's table, if that has enough rows; else made
 * up. It has a row, and each row has the fields of the present key and `fields`. The later
 * the job `began`, in monotonic time, the more time there is to read. The caller owns it. */
Workload *records_read(Context *context, ReviewFile *file, guint32 fields, gint64 began,
                       GError **error);

/* The values of --read, which may be NULL, as an array of ReadPattern that the caller owns. */
GArray *records_parse_reads(const Scheme *scheme, const char *const *texts, GError **error);
