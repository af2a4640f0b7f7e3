/* What a pass over a table will cost, and then how far it has got, how fast, and how long is left.
 */
#pragma once

#include "jobs/copying/selection.h"

typedef struct {
    Sink *sink;
    const Regions *regions; /* borrowed */
    WeightedKeys *sample;   /* NULL if none was taken */
    GArray *marks;          /* the sample's keys in the ranges, each with the rows before it */
    double rows;            /* about how many there are in the ranges */
    RegionRange crossed;

    const char *what;
    guint64 count;
    gint64 began;
    double done_before; /* when this pass began; NAN until its first row */
} Progress;

/* For these ranges of the side's table. It takes a sample only if `estimates` is set. */
Progress progress_new(const Side *side, const GArray *ranges, gboolean estimates, Sink *sink);
void progress_clear(Progress *progress);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Progress, progress_clear)

/* Fills `progress` for the first table. Without a --full-scan that is needed, the cost is the
 * error. Otherwise it is a note, which needs --verbose if the job `has_other_note`. `plan` says
 * what is done with the rows, as in "and writes to t". */
gboolean progress_check_cost(Progress *progress, const TablePair *pair, const Selection *selection,
                             const char *plan, gboolean has_other_note, GError **error);

/* Begins a pass. `what` follows the count, as in "rows copied". */
void progress_begin(Progress *progress, const char *what);
/* Call it for each row, in key order. */
void progress_add_row(Progress *progress, Bytes key);
