/* The options that choose cells and their versions in scan, lookup, count and get. */
#pragma once

#include "jobs/core/context.h"
#include "jobs/reading/written.h"

typedef struct {
    const char *filter, *written, *zone;
    guint64 versions;
    gboolean timestamps;
} CellOptions;

/* clang-format off */
#define FILTER_OPTION \
    {"filter", 0, "FILTER", "a filter in HBase's filter language", TEXT_IN(CellOptions, filter)}
#define VERSIONS_OPTION \
    {"versions", 0, "N", "read up to N versions of each cell, newest first", \
     NUMBER_IN(CellOptions, versions), .least = 1, .most = G_MAXINT32}
/* For a job that lists cells. */
#define CELL_TIME_OPTIONS \
    {"timestamps", 0, NULL, "add each cell's timestamp", FLAG_IN(CellOptions, timestamps)}, \
    VERSIONS_OPTION, \
    WRITTEN_OPTIONS(CellOptions)
/* clang-format on */

/* All zero, it chooses the newest version of every cell. */
typedef struct {
    Filter *filter; /* may be NULL */
    FilterNeeds filter_needs;
    gboolean has_period;
    Span period;
    gboolean is_relative; /* as "2h" is: it means another period in a later run */
    guint versions;       /* 0 if the option was not given */
    gboolean timestamps;
    GTimeZone *zone;
    GStringChunk *arena;
} ChosenCells;

void chosen_cells_clear(ChosenCells *chosen);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ChosenCells, chosen_cells_clear)

/* Fills `chosen`, which must be zeroed. It asks nothing of the cluster. `shows_times` says that
 * the answer has timestamps even without these options, so that --zone has a use. */
gboolean chosen_cells_read(ChosenCells *chosen, const Request *request, gboolean shows_times,
                           GError **error);

/* Refuses a filter that depends on earlier rows. `reader`, such as "a query", is what does not read
 * its rows in one scan. */
gboolean chosen_cells_check_stateless(const ChosenCells *chosen, const char *reader,
                                      GError **error);

/* Refuses what the source cannot do in a scan, and says how --written was read. */
gboolean chosen_cells_check(const ChosenCells *chosen, const Source *source, Sink *sink,
                            GError **error);

/* Call it once the scan has its own `filter` and `batch`, which it removes where they would change
 * the answer. The scan then borrows from `chosen`. */
void chosen_cells_apply(const ChosenCells *chosen, Scan *scan);

/* Sets the heading's members for timestamps and versions. */
void chosen_cells_show(const ChosenCells *chosen, Heading *heading);

/* Whether a row may come without some of its columns. */
gboolean chosen_cells_drop_columns(const ChosenCells *chosen);
/* Whether a row that exists may not come at all. */
gboolean chosen_cells_drop_rows(const ChosenCells *chosen);

/* For a row that was read with more than was chosen: the same with only the chosen period and
 * number of versions. Its cells are in `cells`, an array of Cell whose contents are replaced. */
Row chosen_cells_keep(const ChosenCells *chosen, const Row *row, GArray *cells);
