/* Runs the program of --on-hot. Its input and output are files, so the recorder never waits for it.
 */
#pragma once

#include "cluster/load/incident.h"
#include "jobs/core/options/request.h"
#include "jobs/core/sink.h"

typedef struct Hook Hook;

/* Fails if there is no such program. What goes wrong later is said to `sink`, which it borrows. The
 * caller owns the hook. */
Hook *hook_new(const char *program, const Request *request, Sink *sink, GError **error);
/* Programs that are still running are left to finish. */
void hook_free(Hook *hook);

void hook_start(Hook *hook, const Incident *incident, GTimeZone *zone);
/* Reports on the programs that have ended, and ends those that have run too long. TRUE if any is
 * still running. */
gboolean hook_check(Hook *hook);
