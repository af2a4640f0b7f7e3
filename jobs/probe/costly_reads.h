/* Finds the row behind a table whose reads are heavy or slow, and names the remedy. */
#pragma once

#include "cluster/load/probe_parameters.h"
#include "cluster/load/probe_report.h"

/* The report may be of another region, within the probe's reach. It is NULL if the probe's table
 * has neither trouble on that server, and then the usual probe applies. The caller owns a
 * reference. */
ProbeReport *costly_reads_probe(const Probe *probe, gint64 deadline);
