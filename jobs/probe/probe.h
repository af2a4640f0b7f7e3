/* Finds the keys behind a region's load. It makes one short call at a time, with pauses. */
#pragma once

#include "cluster/load/probe_parameters.h"
#include "cluster/load/probe_report.h"

/* It also returns a report when it finds nothing. The caller owns a reference. */
ProbeReport *probe_run(const Probe *probe, GError **error);
