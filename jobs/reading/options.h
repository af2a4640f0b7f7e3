/* The options of the commands that read rows. Each command lists those that it takes. */
#pragma once

#include "jobs/core/options/request.h"

typedef struct {
    gboolean full_scan, index, index_only;
    guint64 limit;
    Texts types;
} ReadOptions;

/* clang-format off */
#define FULL_SCAN_OPTION(help) {"full-scan", 0, NULL, help, FLAG_IN(ReadOptions, full_scan)}
#define QUERY_FULL_SCAN_OPTION FULL_SCAN_OPTION("allow a scan of the whole table, or of all rows with one salt")
#define LIMIT_OPTION(help) {"limit", 0, "N", help, NUMBER_IN(ReadOptions, limit)}
#define INDEX_OPTIONS \
    {"index", 0, NULL, "find the rows through the index table of a field in the query", \
     FLAG_IN(ReadOptions, index)}, \
    {"index-only", 0, NULL, "as --index, but show only what the index holds, and do not read the rows", \
     FLAG_IN(ReadOptions, index_only)}
#define AS_OPTION \
    {"as", 0, "COLUMN=TYPE", "read a column as a type, such as f:n=long; --as auto guesses every type", \
     TEXTS_IN(ReadOptions, types), .is_list = TRUE}
#define CONDITION_TYPE_OPTION \
    {"as", 0, "COLUMN=TYPE", "the type of a column that the query tests, as in f:n=long", \
     TEXTS_IN(ReadOptions, types), .is_list = TRUE}
/* clang-format on */
