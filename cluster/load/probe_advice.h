/* Names the cause of a region's load, and its remedy. */
#pragma once

#include "cluster/load/probe_parameters.h"
#include "cluster/load/probe_report.h"

/* Sets the report's cause, meaning, next step and shell command from its ranking of keys. */
void advice_give(const Probe *probe, ProbeReport *report);
/* Whether most of the region's reads are rows that scans drop, which takes no keys to see. */
gboolean advice_sees_filters(const Probe *probe);
/* The advice for that. `markers` is a sentence about the search for delete markers. */
void advice_on_filters(const Probe *probe, const char *markers, ProbeReport *report);
