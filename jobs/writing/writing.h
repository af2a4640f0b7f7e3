/* What the jobs that change tables share. */
#pragma once

#include "jobs/core/context.h"

typedef struct {
    gboolean is_dry;
} DryRunOptions;

/* clang-format off */
#define DRY_RUN_OPTION \
    {"dry-run", 0, NULL, "check and count, but write nothing", FLAG_IN(DryRunOptions, is_dry)}
/* clang-format on */

gboolean writing_is_dry(const Context *context);
/* Fails without --write or --dry-run. */
gboolean writing_check_allowed(const Context *context, GError **error);

/* Whether the table exists. FALSE after a failure too, which sets `error`. */
gboolean writing_exists(const Context *context, const char *table, GError **error);
/* Fails if the table lacks one of these families. */
gboolean writing_check_families(const Context *context, const char *table,
                                const char *const *families, GError **error);
/* The same for a table with no split keys, which is created if it does not exist and this is not a
 * dry run. */
gboolean writing_need_table(const Context *context, const char *table, const char *const *families,
                            Sink *sink, GError **error);
/* The same for an index, whose keys must be an index's. The caller frees its name. */
char *writing_need_index(const Context *context, const Index *index, Sink *sink, GError **error);
/* Adds the entry for a main row to a page of the index, if the record has the field. */
gboolean writing_add_entry(Page *entries, const Scheme *scheme, const Index *index, Bytes main_key,
                           const Record *record);
