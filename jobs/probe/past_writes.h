/* Finds what was written in a past period, from the timestamps of the cells that are still there.
 */
#pragma once

#include "cluster/load/probe_parameters.h"
#include "cluster/load/probe_report.h"
#include "cluster/rows/cursor.h"

/* Whether a scan misses writes, because its source gives only one version of each cell. */
typedef struct {
    Source *source;
    GCancellable *cancellable;
    gboolean may_be_missed;
    const char *table; /* set while it is not known, and the rows have to tell */
    guint cells_checked;
} OlderVersions;

/* Makes a scan give the timestamp of each cell of the period, with its older versions where the
 * source can, and no values. `scan->table` and the first two members of `older` must be set. The
 * scan borrows `period`. */
gboolean past_writes_prepare(Scan *scan, const Span *period, OlderVersions *older, GError **error);
/* Call it for each row of that scan. */
void older_versions_check(OlderVersions *older, const Row *row);

/* What such a scan cannot show, in whole sentences. The caller frees it. */
char *past_writes_limits(const Source *source);

/* Ranks the writes to the probe's region in the period. The probe's load needs no figures. It is
 * inconclusive if the budget ends the scan. The caller owns a reference. */
ProbeReport *past_writes_probe(const Probe *probe, Span period, const CursorOptions *options,
                               GError **error);
