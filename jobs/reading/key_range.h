/* The options --start, --stop and --prefix, for the jobs that read rows without a query. */
#pragma once

#include "jobs/core/context.h"

typedef struct {
    Bytes start, stop, prefix;
} KeyRange;

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): a member cannot stand in parentheses */
#define KEY_RANGE_OPTIONS(Struct, range) \
    {"start", 0, "KEY", "the start row; it is included", BYTES_IN(Struct, range.start)}, \
    {"stop", 0, "KEY", "the stop row; it is not included", BYTES_IN(Struct, range.stop)}, \
    {"prefix", 0, "KEY", "read only rows whose keys begin with this", BYTES_IN(Struct, range.prefix)}
/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

/* Whether it has both a low and a high end. */
gboolean key_range_is_closed(const KeyRange *range);

/* Sets the scan's table and bounds, which borrow from `range`, `context` and `arena`. */
gboolean key_range_apply(const KeyRange *range, Context *context, Scan *scan, GStringChunk *arena,
                         GError **error);

/* For a scan that may read to an end of the table. With --full-scan its cost is a note. Without,
 * the cost and `advice` are the error. It fills `context->regions`. */
gboolean key_range_check_cost(Context *context, const Scan *scan, const char *advice, Sink *sink,
                              GError **error);

/* The scan's table and bounds in words. The caller frees the result. */
char *key_range_describe(const Scan *scan);
