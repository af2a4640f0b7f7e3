/* Finds out whether delete markers are what a region's reads must pass. */
#pragma once

#include "cluster/load/probe_parameters.h"
#include "cluster/load/probe_report.h"

/* Compares a bounded raw scan of the probe's region with a plain one, from `start` or with no bytes
 * from the region's start. If deleted cells are most of it, it sets the report's cause, meaning,
 * next step and shell command, and returns TRUE. Otherwise `found` gets a sentence that says what
 * was seen, or how to check. */
gboolean markers_explain(const Probe *probe, Bytes start, gint64 deadline, ProbeReport *report,
                         GString *found);
