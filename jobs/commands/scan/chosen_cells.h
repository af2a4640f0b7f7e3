/* The options of `scan` that choose cells, as the members of a Scan. */
#pragma once

#include "jobs/core/context.h"

typedef struct {
    Bytes column_prefix;
    const char *columns, *filter, *written, *zone;
    guint64 versions;
} CellOptions;

/* What the Scan points to. */
typedef struct {
    GArray *columns; /* of Bytes */
    Filter *filter;
    FilterNeeds filter_needs;
    Span written;
    gboolean is_relative; /* as "2h" is: it means another period in a later run */
    GTimeZone *zone;
    GStringChunk *arena;
} ChosenCells;

void chosen_cells_clear(ChosenCells *chosen);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ChosenCells, chosen_cells_clear)

/* Fills `chosen`, which must be zeroed, and makes `scan` borrow from it and from `options`. It asks
 * nothing of the cluster. */
gboolean chosen_cells_read(ChosenCells *chosen, const CellOptions *options, Scan *scan,
                           GError **error);

/* Whether --columns names a whole family. */
gboolean chosen_cells_have_family(const ChosenCells *chosen);

/* Refuses what the table or the source does not have, and says how --written was read. */
gboolean chosen_cells_check(const ChosenCells *chosen, const Scan *scan, const Context *context,
                            Sink *sink, GError **error);
