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
#define QUERY_FULL_SCAN_OPTION FULL_SCAN_OPTION("allow reading whole buckets or the whole table")
#define LIMIT_OPTION(help) {"limit", 0, "N", help, NUMBER_IN(ReadOptions, limit)}
#define INDEX_OPTIONS \
    {"index", 0, NULL, "find the rows through the reverse index of a field in the query", \
     FLAG_IN(ReadOptions, index)}, \
    {"index-only", 0, NULL, "and take their fields from the index, without reading the rows", \
     FLAG_IN(ReadOptions, index_only)}
#define AS_OPTION \
    {"as", 0, "COLUMN=TYPE", "read a column as a type, as in f:n=long; or auto, to guess them all", \
     TEXTS_IN(ReadOptions, types), .is_list = TRUE}
#define CONDITION_TYPE_OPTION \
    {"as", 0, "COLUMN=TYPE", "the type of a column that the query tests, as in f:n=long", \
     TEXTS_IN(ReadOptions, types), .is_list = TRUE}
/* clang-format on */
