/* The tables `probes`, `probe_keys` and `schemes`. */
#pragma once

#include "cluster/load/probe_report.h"
#include "keys/detect/fit.h"
#include "offline/recording/database.h"

/* Stores a table's scheme, or notes that it is still in use at `time`. Returns its id. */
gint64 schemes_store(Database *database, const char *table, const Scheme *scheme, const Fit *fit,
                     gint64 time);
/* NULL if there is none, or if it does not parse. `fit` may be NULL. The caller owns a reference.
 */
Scheme *schemes_read(Database *database, gint64 id, Fit *fit);
/* The id of the table's latest scheme, or 0. */
gint64 schemes_find(Database *database, const char *table);

/* `scheme` is an id, or 0. */
void probes_insert(Database *database, gint64 incident, const ProbeReport *report, gint64 scheme);
/* The last few probes of the incidents that overlap a period, oldest first. The caller owns the
 * array of ProbeReport. */
GPtrArray *probes_read(Database *database, Span period);

/* Reads the columns keys, key, is_one_row, who and month of `probe_keys`, from `first` on. */
KeyGroup probes_read_key_group(Statement *row, int first, GStringChunk *arena);
