/* The table of back ends, and the choice of one for a target. */
#pragma once

#include "cluster/backend.h"

/* Every back end, ending with NULL. */
extern const Backend *const BACKENDS[];

/* The first back end that takes this target. The last one takes every target. */
const Backend *backend_for(const char *target);

/* Whether `target` is well formed. Nothing is opened. */
gboolean backend_check_target(const char *target, GError **error);

/* The cluster that this machine is set up for, or NULL. The caller frees it. */
char *backend_local_target(void);

SourceOpener backend_open;
